"""The scorer of `doc_factuality`."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from ..corpora.gold import get_gold
from ..corpora.records import Record, as_set
from ..results.metrics import prefixed, verdict_scores
from ..results.stored import Results, get_results
from ..results.verdict import Verdict


@registry.scorers("spacy-factuality.verdict_scorer.v1")
def make_verdict_scorer() -> Callable:
    return score_verdicts


def score_verdicts(
    examples: Iterable[Example], *, attr: str = "factuality", links: bool = False, **settings: Any
) -> dict[str, Any]:
    """Figures for the main event (`verdict_`), also split by whether its gold mentions agree, as in the paper's
    Table 3; and with `links`, for pairs of gold mentions that were found (`link_`)."""
    answers: list[tuple[list[str], Verdict | None]] = []
    split: dict[str, list[tuple[list[str], Verdict | None]]] = {"agreeing": [], "conflicting": []}
    pairs = PRFScore()
    for example in examples:
        record, results = get_gold(example.reference, attr), get_results(example.predicted, attr)
        main = next((event for event in record.get("events", []) if event.get("main") and event.get("verdict")), None)
        if main:
            verdict = Verdict(example.predicted, results["events"][0]) if results.get("events") else None
            answers.append((as_set(main["verdict"]), verdict))
            if labels := _mention_labels(record, main):
                split["conflicting" if len(labels) > 1 else "agreeing"].append(answers[-1])
        if links and record.get("linked"):
            _score_links(pairs, record, results)
    figures = verdict_scores(answers)
    for name, own in split.items():
        figures |= prefixed(name, {key: verdict_scores(own)[key] for key in ("micro_f", "macro_f")})
    return prefixed("verdict", figures) | prefixed("link", pairs.to_dict() if len(pairs) else dict.fromkeys("prf"))


def _mention_labels(record: Record, event: Record) -> set[tuple[str, ...]]:
    own = (span for span in record.get("spans", []) if "id" in event and span.get("event") == event["id"])
    return {tuple(as_set(span["label"])) for span in own if span.get("label")}


def _score_links(score: PRFScore, record: Record, results: Results) -> None:
    found = [(*mention[:2], n) for n, event in enumerate(results.get("events", [])) for mention in event["mentions"]]
    named = []
    for span in record.get("spans", []):
        number = next((n for start, end, n in found if start < span["end"] and span["start"] < end), None)
        if number is not None:
            named.append((span.get("event"), number))
    for (gold, predicted), (other_gold, other_predicted) in combinations(named, 2):
        is_gold, is_predicted = gold is not None and gold == other_gold, predicted == other_predicted
        score.tp += is_gold and is_predicted
        score.fp += is_predicted and not is_gold
        score.fn += is_gold and not is_predicted
