"""What a Doc stores: plain data in the extension `ATTR_data`, with character offsets, which survive retokenising.

version    1
mentions   columns, sorted by start: bounds [start, end]; scores over the five verdict labels; salience; cues
longest    the length of the longest mention
sentences  columns: bounds; roles, a score for each
events     the main one first, each with scores, mentions, description, disputed, evidence [start, end, weight]
"""

from bisect import bisect_left
from typing import Any

from spacy.tokens import Doc, Span

from .labels import MENTION_LABELS
from .text.normalise import PlainText

RESULTS_VERSION = 1
Results = dict[str, Any]


def results_key(attr: str) -> Any:
    """Where spaCy keeps the extension's value in `doc.user_data`."""
    return ("._.", f"{attr}_data", None, None)


def get_results(doc: Doc, attr: str) -> Results:
    results = doc.user_data.get(results_key(attr)) or {"version": RESULTS_VERSION}
    if results["version"] != RESULTS_VERSION:
        raise ValueError(
            f"The Doc's results have format version {results['version']}, and this release reads version "
            f"{RESULTS_VERSION}. Upgrade spacy_factuality."
        )
    return results


def set_results(doc: Doc, attr: str, results: Results) -> None:
    doc.user_data[results_key(attr)] = {**results, "version": RESULTS_VERSION}


def on_users_text(results: Results, plain: PlainText | None) -> Results:
    """Results on the plain form of a text, with the offsets of the text itself."""
    if plain is None:
        return results

    def moved(items: list) -> list:
        return [[int(plain.starts[start]), int(plain.ends[end - 1]), *rest] for start, end, *rest in items]

    results = dict(results)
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
            | {key: moved(event[key]) for key in ("mentions", "evidence")}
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
