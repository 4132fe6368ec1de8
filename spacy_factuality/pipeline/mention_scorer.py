"""The scorer of `token_factuality`."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from ..corpora.gold import get_gold, unlabelled_regions
from ..corpora.records import as_set
from ..labels import MENTION_LABELS, coarse_labels
from ..stored import best, find_mention, get_results, mention_scores
from .metrics import Outcome, calibration_error, label_scores, prefixed


@registry.scorers("spacy-factuality.mention_scorer.v1")
def make_mention_scorer() -> Callable:
    return score_mentions


def score_mentions(examples: Iterable[Example], *, attr: str = "factuality", **settings: Any) -> dict[str, Any]:
    """Detection P/R/F, where a gold and a predicted mention match if they overlap, one to one; and the figures for
    labels and cues on the gold mentions that were found, which with `targets` are all of them."""
    found = PRFScore()
    outcomes: list[Outcome] = []
    confidences, ratings, cued = [], [], []
    for example in examples:
        record, results = get_gold(example.reference, attr), get_results(example.predicted, attr)
        if "spans" not in record or "mentions" not in results:
            continue
        mentions, matched = results["mentions"], set()
        for span in record["spans"]:
            number = find_mention(results, span["start"], span["end"])
            if not span.get("entity"):
                is_new = number is not None and number not in matched
                found.tp += is_new
                found.fn += not is_new
                matched.add(number)
            if number is None:
                continue
            scores = mention_scores(mentions["scores"][number])
            if 0 < len(allowed := coarse_labels(as_set(span.get("label")))) < len(MENTION_LABELS):
                outcomes.append((allowed, best(scores)))
                confidences.append(max(scores.values()))
            if "value" in span:
                ratings.append((span["value"], scores["F"] - scores["CF"]))
            if span.get("cues"):
                cued.append(any(_overlaps(cue, span["cues"]) for cue in mentions["cues"][number]))
        regions = unlabelled_regions(record)
        found.fp += sum(n not in matched and not _overlaps(b, regions) for n, b in enumerate(mentions["bounds"]))
    right = [predicted in allowed for allowed, predicted in outcomes]
    figures = {
        **prefixed("found", found.to_dict() if len(found) else dict.fromkeys("prf")),
        **label_scores(outcomes, MENTION_LABELS, MENTION_LABELS),
        "calibration_error": calibration_error(confidences, right),
        "pearson": float(np.corrcoef(np.array(ratings).T)[0, 1]) if len(set(ratings)) > 2 else None,
        "cue_recall": float(np.mean(cued)) if cued else None,
    }
    return prefixed("mention", figures)


def _overlaps(bounds: Any, others: Iterable[Any]) -> bool:
    return any(start < bounds[1] and bounds[0] < end for start, end in others)
