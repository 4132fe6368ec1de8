"""Among other components."""

import numpy as np
import pytest
import spacy
from spacy.matcher import Matcher
from spacy.training import Example

TEXT = "The mayor resigned on Monday. The mill did not close."


@pytest.fixture
def host(tiny_bert):
    """A pipeline with its own transformer, tok2vec, parser and entities."""
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": tiny_bert}})
    nlp.add_pipe("tok2vec", config={"model": {"width": 8, "depth": 1, "embed_size": 50}})
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    ruler = nlp.add_pipe("entity_ruler")
    example = Example.from_dict(nlp.make_doc("mills close"), {"heads": [1, 1], "deps": ["nsubj", "ROOT"]})
    nlp.initialize(lambda: [example])
    ruler.add_patterns([{"label": "DATE", "pattern": "Monday"}])
    return nlp


@pytest.mark.parametrize("place", ["first", "last"])
def test_host_and_component_change_none_of_each_others_results(host, nlp, tiny_model, place, assert_same):
    before = host(TEXT)
    host.add_pipe("factuality", config={"model": tiny_model}, **{place: True})
    after = host(TEXT)
    assert after.to_json() == before.to_json() | {"spans": after.to_json()["spans"]}
    assert before.ents and before.has_annotation("DEP")
    np.testing.assert_array_equal(after.tensor, before.tensor)
    np.testing.assert_array_equal(after._.trf_data.tensors[0], before._.trf_data.tensors[0])
    assert_same([after], [nlp(TEXT)])


def test_nothing_but_results_stays_on_the_doc(any_nlp):
    doc = any_nlp(TEXT)
    assert [key[1] for key in doc.user_data] == ["factuality_data"] and list(doc.spans) == ["factuality"]
    assert not doc.tensor.size and not doc.has_annotation("SENT_START")


def test_entities_of_a_ruler_are_labelled_as_negspacy_would(make_nlp):
    nlp = make_nlp(targets="ents")
    patterns = [{"label": "EVENT", "pattern": word} for word in ("resigned", "close")]
    nlp.add_pipe("entity_ruler", first=True).add_patterns(patterns)
    entities = [(entity.text, entity.label_, entity._.factuality) for entity in nlp(TEXT).ents]
    assert entities == [("resigned", "EVENT", "F"), ("close", "EVENT", "CF")]
    assert nlp("The bridge collapsed.")[2]._.factuality == ""


def test_two_instances_keep_their_results_apart(nlp, tiny_model):
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "EVENT", "pattern": "close"}])
    nlp.add_pipe("factuality", "entities", config={"model": tiny_model, "targets": "ents", "attr": "status"})
    doc = nlp(TEXT)
    assert (doc._.factuality, doc._.status) == ("CT+", "CT-")
    assert (doc[2]._.factuality, doc[2]._.status, len(doc.spans["status"])) == ("F", "", 1)


def test_matcher_patterns_can_use_the_label(nlp):
    matcher = Matcher(nlp.vocab)
    matcher.add("denied", [[{"_": {"factuality": "CF"}}]])
    matcher.add("settled", [[{"_": {"factuality": {"IN": ["F", "CF"]}}}]])
    found = {(span.label_, span.text) for span in matcher(nlp(TEXT), as_spans=True)}
    assert found == {("denied", "close"), ("settled", "resigned"), ("settled", "close")}


def test_entities_can_be_merged_before_it(nlp):
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "PERSON", "pattern": "The mayor"}])
    nlp.add_pipe("merge_entities", before="factuality")
    doc = nlp(TEXT)
    assert doc[0].text == "The mayor"
    assert (doc.spans["factuality"][-1].start, doc[9].text, doc[9]._.factuality) == (9, "close", "CF")


def test_analyze_pipes_reports_what_it_assigns(nlp):
    analysis = nlp.analyze_pipes()
    assert analysis["problems"] == {"factuality": []}
    assert {"doc.spans", "doc._.factuality", "token._.factuality"} <= set(analysis["summary"]["factuality"]["assigns"])


def test_host_can_be_trained_around_it(nlp, assert_same):
    before = nlp(TEXT)
    nlp.add_pipe("textcat")
    examples = [Example.from_dict(nlp.make_doc(TEXT), {"cats": {"news": 1, "other": 0}})]
    losses = nlp.update(examples, sgd=nlp.initialize(lambda: examples))
    assert list(losses) == ["textcat"]
    assert_same([nlp(TEXT)], [before])
    assert nlp.evaluate(examples)["cats_score"] is not None
