import pytest
import spacy
from spacy.tokens import Doc, Span, Token

from spacy_factuality import register
from spacy_factuality.results.stored import results_key

TEXT = "The mayor resigned on Monday. The mill did not close."


def test_token_has_its_mentions_label_and_scores(nlp):
    doc = nlp(TEXT)
    assert [(span.text, span.label_) for span in doc.spans["factuality"]] == [("resigned", "F"), ("close", "CF")]
    assert [token._.factuality for token in doc] == ["", "", "F", *[""] * 7, "CF", ""]
    scores = doc[-2]._.factuality_scores
    assert list(scores) == ["F", "CF", "U"] and scores["CF"] > 0.5
    assert doc[0]._.factuality_scores is None


def test_span_answers_with_the_first_mention_that_it_overlaps(nlp):
    doc = nlp(TEXT)
    assert [span._.factuality for span in (doc[:], doc[3:], doc[:2], doc[2:2])] == ["F", "CF", "", ""]
    assert doc[3:]._.factuality_scores == doc[-2]._.factuality_scores


def test_cues_are_the_words_behind_a_label(nlp):
    doc = nlp(TEXT)
    resigned, close = doc.spans["factuality"]
    assert [(cue.text, cue.start) for cue in close._.factuality_cues] == [("not", 9)]
    assert resigned._.factuality_cues == []


def test_doc_that_no_component_has_seen_has_empty_answers():
    doc = spacy.blank("en")(TEXT)
    assert (doc._.factuality, doc._.factuality_events) == (None, [])
    assert (doc[2]._.factuality, doc[:]._.factuality_scores, doc[:]._.factuality_cues) == ("", None, [])


def test_gold_spans_answer_where_there_are_no_results():
    doc = spacy.blank("en")(TEXT)
    doc.spans["factuality"] = [Span(doc, 6, 11, "U"), Span(doc, 10, 11, "CF")]
    assert [item._.factuality for item in (doc[7], doc[10:11], doc[9:], doc[0])] == ["U", "CF", "U", ""]


def test_assigning_to_a_getter_raises(nlp):
    doc = nlp(TEXT)
    for item, suffixes in [(doc, ["", "_events"]), (doc[2], ["", "_scores"]), (doc[2:3], ["", "_scores", "_cues"])]:
        for suffix in suffixes:
            with pytest.raises(AttributeError, match="read-only.*doc.spans"):
                item._.set(f"factuality{suffix}", "U")


def test_labels_stay_on_their_words_after_retokenising(nlp):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert [(token.text, token._.factuality) for token in doc if token._.factuality] == [
        ("resigned", "F"),
        ("close", "CF"),
    ]
    assert doc._.factuality.mentions[0].text == "resigned"


def test_register_lets_a_process_read_stored_docs(nlp):
    doc = nlp(TEXT)
    doc.user_data[results_key("archived")] = doc.user_data.pop(results_key("factuality"))
    assert not Doc.has_extension("archived")
    register("archived")
    register("archived")
    assert (doc._.archived, doc[-2]._.archived) == ("CT+", "CF")


@pytest.mark.parametrize(("owner", "name"), [(Token, "theirs"), (Span, "theirs_cues"), (Doc, "theirs_data")])
def test_name_that_other_code_owns_is_refused_and_kept(owner, name):
    owner.set_extension(name, default=7)
    try:
        with pytest.raises(ValueError, match=f"{name} belongs to other code.*attr"):
            spacy.blank("en").add_pipe("factuality", config={"attr": "theirs"})
        assert owner.get_extension(name)[0] == 7
        assert not Doc.has_extension("theirs")
    finally:
        owner.remove_extension(name)


def test_attr_must_be_a_python_name():
    with pytest.raises(ValueError, match="Python name.*'my labels'"):
        register("my labels")


def test_results_of_a_later_format_are_refused(nlp):
    doc = nlp(TEXT)
    doc._.factuality_data["version"] += 1
    with pytest.raises(ValueError, match="format version 2.*Upgrade"):
        doc._.get("factuality")
