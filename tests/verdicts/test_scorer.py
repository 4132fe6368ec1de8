import pytest

from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.results.labels import VERDICT_LABELS
from spacy_factuality.results.stored import set_results
from spacy_factuality.training.reader import make_example
from spacy_factuality.verdicts.scorer import score_verdicts

#: Each letter is a word.
TEXT = "a b c d e f"


def span(word, **fields):
    return {"start": TEXT.index(word), "end": TEXT.index(word) + 1, "label": None, **fields}


def event(label, words=""):
    mentions = [[TEXT.index(word), TEXT.index(word) + 1, ""] for word in words]
    return {"scores": [float(name == label) for name in VERDICT_LABELS], "mentions": mentions}


def example(gold, events=()):
    """A gold record against predicted events."""
    pair = make_example(record_to_doc({"lang": "en", "text": TEXT, **gold}))
    set_results(pair.predicted, "factuality", {"events": list(events)})
    return pair


def test_main_verdict_is_scored_on_the_papers_three_labels():
    pairs = [("CT+", "CT+"), ("CT-", "CT+"), (["PS+", "Uu"], "PS+"), ("Uu", "Uu")]
    examples = [example({"verdict": gold}, events=[event(label)]) for gold, label in pairs]
    scores = score_verdicts([*examples, example({"verdict": "CT-"}), example({})])
    assert (scores["verdict_accuracy"], scores["verdict_macro_f"]) == pytest.approx((3 / 5, (2 / 3 + 0 + 1) / 3))


def test_links_are_scored_by_pairs():
    gold = {"spans": [*(span(word, event="1") for word in "abc"), span("d"), span("e")], "linked": True}
    scores = score_verdicts([example(gold, events=[event("CT+", "ab"), event("CT+", "cde")])], links=True)
    assert (scores["link_p"], scores["link_r"]) == pytest.approx((1 / 4, 1 / 3))
