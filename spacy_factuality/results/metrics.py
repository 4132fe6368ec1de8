"""Figures from gold and predicted labels."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.scorer import PRFScore

from .labels import VERDICT_LABELS
from .verdict import Verdict

#: The ULGN paper averages over these, as its corpora have few of the others.
AVERAGED_VERDICTS = ("CT+", "CT-", "PS+")

#: The labels that gold allows, and the predicted label, or "" for no answer.
Outcome = tuple[Sequence[str], str]


def label_scores(outcomes: Sequence[Outcome], labels: Sequence[str], averaged: Sequence[str]) -> dict[str, Any]:
    """Accuracy, P/R/F for each label, a confusion matrix, and micro and macro F1 over the `averaged` labels.

    A prediction among the allowed labels is right; any other counts against the first of them. The macro average
    leaves out a label that gold never has.
    """
    pairs = Counter((predicted if predicted in allowed else allowed[0], predicted) for allowed, predicted in outcomes)
    per_label = {label: PRFScore() for label in labels}
    for (gold, predicted), count in pairs.items():
        if gold == predicted:
            per_label[gold].tp += count
        else:
            per_label[gold].fn += count
            if predicted:
                per_label[predicted].fp += count
    present = [per_label[label].fscore for label in averaged if per_label[label].tp + per_label[label].fn]
    columns = [*labels, *{predicted for _, predicted in pairs} - set(labels)]
    return {
        "accuracy": sum(score.tp for score in per_label.values()) / len(outcomes) if outcomes else None,
        "macro_f": sum(present) / len(present) if present else None,
        "micro_f": sum((per_label[label] for label in averaged), PRFScore()).fscore if present else None,
        "per_type": {label: score.to_dict() for label, score in per_label.items()},
        "confusion": {gold: {column or "none": pairs[gold, column] for column in columns} for gold in labels},
    }


def calibration_error(confidences: Sequence[float], right: Sequence[bool], bins: int = 10) -> float | None:
    """The expected calibration error, over bins of equal width."""
    if not len(confidences):
        return None
    numbers = np.minimum((np.array(confidences) * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(numbers, np.array(confidences) - np.array(right))).sum() / len(confidences))


def prefixed(prefix: str, scores: dict[str, Any]) -> dict[str, Any]:
    return {f"{prefix}_{key}": value for key, value in scores.items()}


def verdict_scores(answers: Sequence[tuple[Sequence[str], Verdict | None]]) -> dict[str, Any]:
    """`label_scores` and the calibration error, for the labels that gold allows beside each answer."""
    outcomes = [(allowed, verdict.label if verdict else "") for allowed, verdict in answers]
    given = [(allowed, verdict) for allowed, verdict in answers if verdict]
    error = calibration_error([verdict.score for _, verdict in given], [v in allowed for allowed, v in given])
    return label_scores(outcomes, VERDICT_LABELS, AVERAGED_VERDICTS) | {"calibration_error": error}
