import pytest

from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.mentions.scorer import score_mentions
from spacy_factuality.results.labels import VERDICT_LABELS
from spacy_factuality.results.stored import set_results
from spacy_factuality.training.reader import make_example

TEXT = "a b c d e f"


def bounds(word):
    return [TEXT.index(word), TEXT.index(word) + len(word)]


def span(word, label=None, **fields):
    return dict(zip(("start", "end"), bounds(word), strict=True), label=label, **fields)


def certain(label):
    return [float(name == label) for name in VERDICT_LABELS]


def example(gold, found):
    """A gold record against predictions: a label for each word."""
    pair = make_example(record_to_doc({"lang": "en", "text": TEXT, **gold}))
    columns = {"bounds": list(map(bounds, found)), "scores": list(map(certain, found.values())), "cues": [[[0, 1]]] * 6}
    set_results(pair.predicted, "factuality", {"mentions": columns, "longest": len(TEXT)})
    return pair


def test_mentions_are_scored_for_detection_and_then_for_labels():
    gold = {"spans": [span("a", "F"), span("b", "CF|U"), span("c", "CF"), span("d", "F")]}
    scores = score_mentions([example(gold, {"a": "CT+", "b": "PS-", "c": "CT+", "e": "CT+", "f": "CT+"})])
    figures = [scores[f"mention_{key}"] for key in ("found_p", "found_r", "accuracy", "macro_f")]
    assert figures == pytest.approx([3 / 5, 3 / 4, 2 / 3, (2 / 3 + 0 + 1) / 3])


def test_one_prediction_finds_only_one_gold_mention():
    scores = score_mentions([example({"spans": [span("a", "F"), span("b", "F")]}, {"a b": "CT+"})])
    assert (scores["mention_found_p"], scores["mention_found_r"]) == pytest.approx((1, 0.5))


def test_unknown_gold_is_not_held_against_the_model():
    gold = {"spans": [span("a", "F"), span("b"), span("c", "F", entity=True)], "unlabelled": [bounds("d")]}
    found = {"a": "CT+", "b": "CT-", "d": "CT-"}
    scores = score_mentions([example(gold, found), example({"verdict": "CT+"}, found)])
    assert (scores["mention_found_f"], scores["mention_accuracy"]) == pytest.approx((1, 1))


def test_cue_recall_counts_the_mentions_with_gold_cues():
    spans = [span("c", "CF", cues=[bounds("a")]), span("d", "CF", cues=[bounds("b")]), span("e", "CF")]
    assert score_mentions([example({"spans": spans}, dict.fromkeys("cde", "CT-"))])["mention_cue_recall"] == 0.5
