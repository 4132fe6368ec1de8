"""`token_factuality` and `doc_factuality`, outside `factuality`."""

import pytest
import spacy
from spacy.tokens import Span
from spacy.training import Example
from spacy.util import fix_random_seed

from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.training.reader import GOLD_TARGETS, make_example

TEXT = "The mayor resigned on Monday. The mill did not close."
SMALL_CNN = {"width": 32, "depth": 2, "embed_size": 300}
both = pytest.mark.parametrize("name", ["token_factuality", "doc_factuality"])


def alone(name, **config):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe(name, config={"model": {"tok2vec": SMALL_CNN, "dropout": 0.0}} | config)
    return nlp


def fit(nlp, examples, steps=30):
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
    return nlp


def example(text, **record):
    return make_example(record_to_doc({"lang": "en", "text": text, **record}))


def test_tagger_alone_overfits_then_saves_and_loads(tiny_examples, tmp_path, tiny_as_bundled):
    fit(alone("token_factuality"), tiny_examples()).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    scores = nlp.evaluate(tiny_examples())
    assert (scores["mention_found_f"], scores["mention_macro_f"]) == pytest.approx((1, 1))
    assert nlp(TEXT)._.factuality is None
    host = spacy.blank("en")
    component = host.add_pipe("factuality", config={"model": str(tmp_path)})
    doc = host(TEXT)
    assert doc[-2]._.factuality == "CF"
    with pytest.raises(ValueError, match="gives no verdicts. Train it with a doc_factuality"):
        component.ask(doc, doc[-2:-1])
    assert component.ask(doc, "the mill closed") == "CT-"


def test_judge_alone_takes_a_text_as_one_event(tmp_path):
    verdicts = {"It was confirmed.": "CT+", "Pure fiction. Nobody left.": "CT-", "Who knows?": "Uu"}
    examples = [example(text, verdict=verdict) for text, verdict in verdicts.items()]
    fit(alone("doc_factuality"), examples).to_disk(tmp_path)
    assert [doc._.factuality for doc in spacy.load(tmp_path).pipe(verdicts)] == list(verdicts.values())


def test_judge_alone_reads_given_mentions(tiny_examples, tiny_as_bundled):
    examples = [example for example in tiny_examples() if example.text != TEXT]
    nlp = fit(alone("doc_factuality", targets=GOLD_TARGETS, link=False), examples, 40)
    assert nlp.evaluate(examples)["verdict_accuracy"] == 1
    assert nlp.get_pipe("doc_factuality").ask(examples[0].predicted, "the bridge collapsed") == "CT-"


def test_allowed_labels_are_narrowed_by_other_gold():
    examples = [example("It fell", spans=[{"start": 3, "end": 7, "label": label}]) for label in ("F|CF", "CF|U")]
    assert fit(alone("token_factuality"), examples)("It fell")[1]._.factuality_scores["CF"] > 0.9


@pytest.mark.parametrize(
    ("partial", "label"),
    [
        ({}, "CF"),
        ({"spans": [], "unlabelled": True}, "CF"),
        ({"spans": [], "unlabelled": [[3, 7]]}, "CF"),
        ({"spans": [{"start": 3, "end": 7, "label": None}]}, "CF"),
        ({"spans": []}, ""),
    ],
)
def test_missing_gold_is_not_negative(partial, label):
    examples = [example("It fell", spans=[{"start": 3, "end": 7, "label": "CF"}])]
    examples += [example("It fell", **partial) for _ in range(4)]
    assert fit(alone("token_factuality"), examples, 15)("It fell")[1]._.factuality == label


def test_plain_span_group_with_other_tokens_is_gold():
    nlp = alone("token_factuality")
    gold = spacy.tokens.Doc(nlp.vocab, words=["Crews", "re-opened", "nothing"], spaces=[True, True, False])
    gold.spans["factuality"] = [Span(gold, 1, 2, "CF")]
    doc = fit(nlp, [Example(nlp.make_doc(gold.text), gold)])(gold.text)
    assert [(span.text, len(span), span.label_) for span in doc.spans["factuality"]] == [("re-opened", 3, "CF")]


@both
def test_blank_batch_teaches_nothing(name, tiny_examples):
    nlp = fit(alone(name), tiny_examples(), 0)
    for texts in ([""], [" ", ""]):
        assert nlp.update([example(text) for text in texts]) == {name: 0}


@both
def test_wrong_gold_names_the_cause_and_the_remedy(name, tiny_examples):
    nlp = fit(alone(name), tiny_examples(), 0)
    gold = nlp.make_doc(TEXT)
    with pytest.raises(ValueError, match="no span group 'factuality'.*convert.*gold_preproc and max_length"):
        nlp.update([Example(nlp.make_doc(TEXT), gold)])
    gold.spans["factuality"] = [Span(gold, 2, 3, "FACT")]
    with pytest.raises(ValueError, match="'FACT' is not a mention label .on 'resigned'.*one of F, CF, U"):
        nlp.initialize(lambda: [Example(nlp.make_doc(TEXT), gold)])


@both
def test_untrained_component_names_the_remedy(name):
    with pytest.raises(ValueError, match=f"'{name}' is untrained. Train it.*add_pipe"):
        alone(name)(TEXT)
