"""The scorer of `doc_factuality`."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from ..corpora.gold import get_gold
from ..corpora.records import Record, as_set
from ..labels import VERDICT_LABELS
from ..stored import Results, get_results
from ..text.languages import blank
from ..verdict import Verdict
from .metrics import Outcome, calibration_error, label_scores, prefixed

#: The ULGN paper averages over these, as its corpora have few of the others.
AVERAGED = ("CT+", "CT-", "PS+")


@registry.scorers("spacy-factuality.verdict_scorer.v1")
def make_verdict_scorer() -> Callable:
    return score_verdicts


def score_verdicts(
    examples: Iterable[Example], *, attr: str = "factuality", ask: Callable | None = None, **settings: Any
) -> dict[str, Any]:
    """Figures for the main event (`verdict_`), also split by whether its gold mentions agree, as in the paper's
    Table 3; for described events (`ask_`), where None is wrong unless the event is absent; and for pairs of gold
    mentions that were found (`link_`)."""
    answers: dict[str, list[tuple[list[str], Verdict | None]]] = {"verdict": [], "ask": []}
    split: dict[str, list[Outcome]] = {"agreeing": [], "conflicting": []}
    refused, links = [], PRFScore()
    for example in examples:
        record, results = get_gold(example.reference, attr), get_results(example.predicted, attr)
        events = record.get("events", [])
        main = next((event for event in events if event.get("main") and event.get("verdict")), None)
        if main:
            verdict = Verdict(example.predicted, results["events"][0]) if results.get("events") else None
            answers["verdict"].append((as_set(main["verdict"]), verdict))
            if labels := _mention_labels(record, main):
                split["conflicting" if len(labels) > 1 else "agreeing"].append((as_set(main["verdict"]), verdict or ""))
        for event in events:
            if ask and "description" in event and (event.get("absent") or event.get("verdict")):
                answer = ask(example.predicted, _described(example, record, event))
                if event.get("absent"):
                    refused.append(answer is None)
                else:
                    answers["ask"].append((as_set(event["verdict"]), answer))
        if ask and record.get("linked"):
            _score_links(links, record, results)
    figures = {name: _figures(pairs) for name, pairs in answers.items()}
    for name, outcomes in split.items():
        figures["verdict"] |= prefixed(name, {key: _labels(outcomes)[key] for key in ("micro_f", "macro_f")})
    figures["ask"]["absent_recall"] = sum(refused) / len(refused) if refused else None
    figures["link"] = links.to_dict() if len(links) else dict.fromkeys("prf")
    return {key: value for name, group in figures.items() for key, value in prefixed(name, group).items()}


def _described(example: Example, record: Record, event: Record) -> Any:
    return blank(record.get("lang", example.predicted.lang_)).make_doc(event["description"])


def _labels(outcomes: list[Outcome]) -> dict[str, Any]:
    return label_scores([(allowed, str(label)) for allowed, label in outcomes], VERDICT_LABELS, AVERAGED)


def _figures(pairs: list[tuple[list[str], Verdict | None]]) -> dict[str, Any]:
    given = [(allowed, verdict) for allowed, verdict in pairs if verdict]
    error = calibration_error([verdict.score for _, verdict in given], [v in allowed for allowed, v in given])
    return _labels([(allowed, verdict or "") for allowed, verdict in pairs]) | {"calibration_error": error}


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
