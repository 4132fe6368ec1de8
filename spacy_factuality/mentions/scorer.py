"""The scorer of `token_factuality`."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..corpora.gold import get_gold, marks_events, settle_records, unlabelled_regions
from ..corpora.records import Record, as_set, bounds_of
from ..results.labels import MENTION_LABELS, coarse_labels
from ..results.metrics import Outcome, calibration_error, label_scores, prefixed
from ..results.stored import Results, best, find_mention, get_results, mention_scores
from ..text.layout import token_bounds

#: Gives the results for Docs whose mentions are given as character offsets.
Labeller = Callable[[list[Doc], list[list[list[int]]]], Iterable[Results]]


@registry.scorers("spacy-factuality.mention_scorer.v1")
def make_mention_scorer() -> Callable:
    return score_mentions


def score_mentions(
    examples: Iterable[Example],
    *,
    attr: str = "factuality",
    label: Labeller | None = None,
    finds: bool = True,
    **settings: Any,
) -> dict[str, Any]:
    """Detection P/R/F, where a gold and a predicted mention match if they overlap, one to one; and the figures for
    labels and cues on the gold mentions. Those are given to `label`; without it, the ones that were found count."""
    examples = [example for example in examples if "mentions" in get_results(example.predicted, attr)]
    docs = [example.predicted for example in examples]
    records = settle_records([get_gold(example.reference, attr) for example in examples])
    results = [get_results(doc, attr) for doc in docs]
    found = _detection(records, results).to_dict() if finds and has_events_to_find(records) else dict.fromkeys("prf")
    if label:
        results = _with_gold_mentions(docs, records, results, label)
    return prefixed("mention", prefixed("found", found) | _label_figures(records, results))


def has_events_to_find(records: list[Record]) -> bool:
    """Where any unmarked word may be an event, no found mention can be wrong."""
    return any(marks_events(record) for record in records if record.get("unlabelled") is not True)


def _with_gold_mentions(
    docs: list[Doc], records: list[Record], results: list[Results], label: Labeller
) -> list[Results]:
    """Only a Doc that lacks some gold mention, to the token, is labelled again."""
    given = {}
    for number, (doc, record, own) in enumerate(zip(docs, records, results, strict=True)):
        gold = sorted(bounds_of(record.get("spans", [])))
        wanted, found = (set(map(tuple, token_bounds(doc, b).tolist())) for b in (gold, own["mentions"]["bounds"]))
        if not wanted <= found:
            given[number] = gold
    labelled = dict(zip(given, label([docs[number] for number in given], list(given.values())), strict=True))
    return [labelled.get(number, own) for number, own in enumerate(results)]


def _detection(records: list[Record], results: list[Results]) -> PRFScore:
    found = PRFScore()
    for record, own in zip(records, results, strict=True):
        events = [span for span in record.get("spans", []) if not span.get("entity")]
        matched = {find_mention(own, span["start"], span["end"]) for span in events} - {None}
        found.tp += len(matched)
        found.fn += len(events) - len(matched)
        regions = unlabelled_regions(record)
        found.fp += sum(n not in matched and not _overlaps(b, regions) for n, b in enumerate(own["mentions"]["bounds"]))
    return found


def _label_figures(records: list[Record], results: list[Results]) -> dict[str, Any]:
    outcomes: list[Outcome] = []
    confidences, ratings, cued = [], [], []
    for record, own in zip(records, results, strict=True):
        for span in record.get("spans", []):
            number = find_mention(own, span["start"], span["end"])
            if number is None:
                continue
            scores = mention_scores(own["mentions"]["scores"][number])
            if 0 < len(allowed := coarse_labels(as_set(span.get("label")))) < len(MENTION_LABELS):
                outcomes.append((allowed, best(scores)))
                confidences.append(max(scores.values()))
            if "value" in span:
                ratings.append((span["value"], scores["F"] - scores["CF"]))
            if span.get("cues"):
                cued.append(any(_overlaps(cue, span["cues"]) for cue in own["mentions"]["cues"][number]))
    right = [predicted in allowed for allowed, predicted in outcomes]
    return {
        **label_scores(outcomes, MENTION_LABELS, MENTION_LABELS),
        "calibration_error": calibration_error(confidences, right),
        "pearson": float(np.corrcoef(np.array(ratings).T)[0, 1]) if len(set(ratings)) > 2 else None,
        "cue_recall": float(np.mean(cued)) if cued else None,
    }


def _overlaps(bounds: Any, others: Iterable[Any]) -> bool:
    return any(start < bounds[1] and bounds[0] < end for start, end in others)
