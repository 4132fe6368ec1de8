"""What a Doc stores: plain data in the extension `ATTR_data`, with character offsets, which survive retokenising."""

from bisect import bisect_left
from typing import Any, TypedDict

from spacy.tokens import Doc, Span

from ..migrations import RESULTS
from ..text.layout import token_bounds
from ..text.normalise import PlainText
from .labels import MENTION_LABELS

MAX_EVIDENCE = 5


class StoredMentions(TypedDict):
    """Columns, sorted by start. bounds: [start, end]. scores: over the five verdict labels. cues: lists of bounds."""

    bounds: list
    scores: list
    salience: list
    cues: list


class StoredSentences(TypedDict):
    """Columns. roles: a score for each of `ROLES`."""

    bounds: list
    roles: list


class StoredVerdict(TypedDict):
    """mentions: [start, end, label]. description: [start, end]. evidence: [start, end, weight], the heaviest first."""

    scores: list[float]
    mentions: list
    description: list[int]
    disputed: bool
    evidence: list


class Results(TypedDict, total=False):
    """longest: the length of the longest mention. events: the main one first."""

    version: int
    mentions: StoredMentions
    longest: int
    sentences: StoredSentences
    events: list[StoredVerdict]


NO_MENTIONS = StoredMentions(bounds=[], scores=[], salience=[], cues=[])


def results_key(attr: str) -> Any:
    """Where spaCy keeps the extension's value in `doc.user_data`."""
    return ("._.", f"{attr}_data", None, None)


def get_results(doc: Doc, attr: str) -> Results:
    stored = doc.user_data.get(results_key(attr))
    return RESULTS.upgraded(stored) if stored else Results(version=RESULTS.version)


def set_results(doc: Doc, attr: str, results: Results) -> None:
    doc.user_data[results_key(attr)] = {**results, "version": RESULTS.version}


def annotate(doc: Doc, attr: str, results: Results) -> None:
    """Store results on a Doc, and list their mentions in its span group."""
    mentions = results.get("mentions", NO_MENTIONS)
    bounds = token_bounds(doc, mentions["bounds"]).tolist()
    doc.spans[attr] = [
        Span(doc, start, end, best(mention_scores(scores)))
        for (start, end), scores in zip(bounds, mentions["scores"], strict=True)
    ]
    set_results(doc, attr, results)


def on_users_text(results: Results, plain: PlainText | None) -> Results:
    """Results on the plain form of a text, with the offsets of the text itself."""
    if plain is None:
        return results

    def moved(items: list) -> list:
        return [[int(plain.starts[start]), int(plain.ends[end - 1]), *rest] for start, end, *rest in items]

    results = results.copy()
    if "mentions" in results:
        mentions, sentences = results["mentions"], results["sentences"]
        results["mentions"] = mentions | {
            "bounds": moved(mentions["bounds"]),
            "cues": list(map(moved, mentions["cues"])),
        }
        results["longest"] = max((end - start for start, end in results["mentions"]["bounds"]), default=0)
        results["sentences"] = sentences | {"bounds": moved(sentences["bounds"])}
    if "events" in results:
        results["events"] = [
            event
            | {"mentions": moved(event["mentions"]), "evidence": moved(event["evidence"])}
            | {"description": moved([event["description"]])[0]}
            for event in results["events"]
        ]
    return results


def mention_scores(fine: Any) -> dict[str, float]:
    """F, CF and U from the scores of the five verdict labels."""
    return dict(zip(MENTION_LABELS, (fine[0], fine[1], fine[2] + fine[3] + fine[4]), strict=True))


def best(scores: dict[str, float]) -> str:
    return max(scores, key=scores.__getitem__)


def find_mention(results: Results, start: int, end: int) -> int | None:
    """The number of the mention with these exact bounds, else of the first that overlaps them."""
    bounds = results["mentions"]["bounds"]
    first, last = (bisect_left(bounds, edge, key=lambda pair: pair[0]) for edge in (start - results["longest"], end))
    overlapping = [number for number in range(first, last) if bounds[number][1] > start]
    exact = [number for number in overlapping if tuple(bounds[number]) == (start, end)]
    return next(iter(exact + overlapping), None)


def to_span(doc: Doc, bounds: Any, label: str = "") -> Span:
    span = doc.char_span(bounds[0], bounds[1], label=label) or doc.char_span(
        bounds[0], bounds[1], label=label, alignment_mode="expand"
    )
    if span is None:
        raise ValueError("The stored results do not fit this Doc's text. Run the component on it again.")
    return span
