import pytest
import spacy

from spacy_factuality import Verdict
from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.mentions.scorer import score_mentions
from spacy_factuality.results.labels import VERDICT_LABELS
from spacy_factuality.results.metrics import calibration_error, label_scores
from spacy_factuality.results.stored import set_results
from spacy_factuality.training.reader import make_example
from spacy_factuality.verdicts.scorer import score_verdicts

TEXT = "a b c d e f"


def bounds(word):
    return [TEXT.index(word), TEXT.index(word) + len(word)]


def span(word, label=None, **fields):
    return dict(zip(("start", "end"), bounds(word), strict=True), label=label, **fields)


def certain(label):
    return [float(name == label) for name in VERDICT_LABELS]


def event(label, words=""):
    return {"scores": certain(label), "mentions": [[*bounds(word), ""] for word in words]}


def example(gold, mentions=None, events=()):
    """A gold record against predictions: a label for each word, and events."""
    pair = make_example(record_to_doc({"lang": "en", "text": TEXT, **gold}))
    found = mentions or {}
    columns = {"bounds": list(map(bounds, found)), "scores": list(map(certain, found.values())), "cues": [[[0, 1]]] * 6}
    set_results(pair.predicted, "factuality", {"mentions": columns, "longest": len(TEXT), "events": list(events)})
    return pair


def test_label_scores_on_a_worked_case():
    outcomes = [(["F"], "F"), (["F"], "CF"), (["CF", "U"], "U"), (["CF", "U"], "F"), (["U"], "")]
    scores = label_scores(outcomes, ["F", "CF", "U"], ["F", "CF", "U"])
    assert scores["per_type"]["U"] == pytest.approx({"p": 1, "r": 1 / 2, "f": 2 / 3})
    figures = [scores[key] for key in ("accuracy", "macro_f", "micro_f")]
    assert figures == pytest.approx([2 / 5, (1 / 2 + 0 + 2 / 3) / 3, 4 / 9])
    assert scores["confusion"]["U"] == {"F": 0, "CF": 0, "U": 1, "none": 1}


def test_calibration_error_on_a_worked_case():
    assert calibration_error([1.0, 0.9, 0.55, 0.55], [True, False, True, True]) == pytest.approx((0.9 + 0.9) / 4)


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


def test_main_verdict_is_scored_on_the_papers_three_labels():
    pairs = [("CT+", "CT+"), ("CT-", "CT+"), (["PS+", "Uu"], "PS+"), ("Uu", "Uu")]
    examples = [example({"verdict": gold}, events=[event(label)]) for gold, label in pairs]
    scores = score_verdicts([*examples, example({"verdict": "CT-"}), example({})])
    assert (scores["verdict_accuracy"], scores["verdict_macro_f"]) == pytest.approx((3 / 5, (2 / 3 + 0 + 1) / 3))


def test_no_answer_is_right_only_for_an_absent_event():
    events = [{"description": name, "verdict": "CT-"} for name in "ab"]
    events += [{"description": name, "absent": True} for name in "cdef"]

    def ask(doc, description):
        return Verdict(doc, event("CT-")) if description.text in "ac" else None

    scores = score_verdicts([example({"events": events})], ask=ask)
    assert (scores["ask_accuracy"], scores["ask_absent_recall"]) == (1 / 2, 3 / 4)


def test_links_are_scored_by_pairs():
    gold = {"spans": [*(span(word, event="1") for word in "abc"), span("d"), span("e")], "linked": True}
    scores = score_verdicts([example(gold, events=[event("CT+", "ab"), event("CT+", "cde")])], ask=print)
    assert (scores["link_p"], scores["link_r"]) == pytest.approx((1 / 4, 1 / 3))


@pytest.mark.parametrize("factory", ["factuality", "token_factuality", "doc_factuality"])
def test_default_score_weights_name_figures_that_are_none_without_gold(factory):
    scores = score_mentions([]) | score_verdicts([])
    assert {scores[name] for name in spacy.Language.get_factory_meta(factory).default_score_weights} == {None}
