"""A Doc's results as plain data: the versioned record that is a line of `annotate`'s output, and flat rows."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from spacy.tokens import Doc, Span

from .migrations import RECORD
from .results.stored import Results, best, get_results, mention_scores
from .results.verdict import Verdict

Checked = list[tuple[Span, Verdict | None]]

VERDICT_COLUMNS = ("description", "verdict", "fact", "score", "disputed", "mentions", "evidence")


def to_record(
    doc: Doc,
    *,
    attr: str = "factuality",
    asked: dict[str, Verdict | None] | None = None,
    checked: Checked | None = None,
    max_events: int | None = None,
    events: bool = True,
) -> dict[str, Any]:
    """All that was found in a Doc, ready for JSON. Offsets count the characters of "text".

    `asked` maps each claim to what `ask` answered, and `checked` is what `check` gave. `max_events` keeps the first
    events, the main one among them. Without `events`, the Doc needs no results of its own.
    """
    results, text = _results(doc, attr) if events else {}, doc.text
    record = {
        "version": RECORD.version,
        "text": text,
        "mentions": list(_mentions(results, text)),
        "events": _events(doc, results, max_events),
        "asked": [_answer(claim, verdict) for claim, verdict in (asked or {}).items()],
    }
    if checked is not None:
        record["checked"] = [
            _answer(sentence.text, verdict) | {"start": sentence.start_char, "end": sentence.end_char}
            for sentence, verdict in checked
        ]
    return record


def _answer(claim: str, verdict: Verdict | None) -> dict[str, Any]:
    return {"claim": claim, "verdict": None if verdict is None else verdict.to_dict()}


def to_rows(
    docs: Doc | Iterable[Doc],
    *,
    per: Literal["event", "mention"] = "event",
    attr: str = "factuality",
    max_events: int | None = None,
) -> list[dict[str, Any]]:
    """Flat rows for `pandas.DataFrame`, one an event or one a mention.

    "doc" numbers the Docs from 0, and "event" a Doc's events, so that 0 is the main one.
    """
    if per not in ("event", "mention"):
        raise ValueError(f'per must be "event" or "mention", not {per!r}.')
    rows = []
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs):
        results = _results(doc, attr)
        if per == "event":
            events = enumerate(_events(doc, results, max_events))
            rows += [{"doc": number, "event": rank} | verdict_row(event) for rank, event in events]
        else:
            rows += [{"doc": number} | row for row in _mention_rows(results, doc.text, max_events)]
    return rows


def verdict_row(verdict: dict[str, Any]) -> dict[str, Any]:
    """The `VERDICT_COLUMNS` of a verdict in a record."""
    return {
        "description": verdict["description"]["text"],
        "verdict": verdict["label"],
        "fact": verdict["fact"],
        "score": verdict["score"],
        "disputed": verdict["disputed"],
        "mentions": len(verdict["mentions"]),
        "evidence": verdict["evidence"][0]["text"] if verdict["evidence"] else "",
    }


def _results(doc: Doc, attr: str) -> Results:
    if not isinstance(doc, Doc):
        raise TypeError(f"Expected a Doc, not {type(doc).__name__}. Pass nlp(text) or nlp.pipe(texts).")
    results = get_results(doc, attr)
    if "mentions" not in results and "events" not in results:
        raise ValueError(
            f"The Doc has no results under {attr!r}. Run the factuality component on it; a DocBin keeps results only "
            "with store_user_data=True."
        )
    return results


def _events(doc: Doc, results: Results, most: int | None) -> list[dict[str, Any]]:
    if most is not None and most < 0:
        raise ValueError(f"max_events must be 0 or more, or None for all events, not {most}.")
    return [Verdict(doc, event).to_dict() for event in results.get("events", [])[:most]]


def _mentions(results: Results, text: str) -> Iterator[dict[str, Any]]:
    def quote(start: int, end: int) -> dict[str, Any]:
        return {"start": start, "end": end, "text": text[start:end]}

    if columns := results.get("mentions"):
        for bounds, fine, cues in zip(columns["bounds"], columns["scores"], columns["cues"], strict=True):
            scores = mention_scores(fine)
            yield quote(*bounds) | {"label": best(scores), "scores": scores, "cues": [quote(*cue) for cue in cues]}


def _mention_rows(results: Results, text: str, most: int | None) -> Iterator[dict[str, Any]]:
    events = enumerate(results.get("events", [])[:most])
    event_of = {(start, end): rank for rank, event in events for start, end, _ in event["mentions"]}
    for mention in _mentions(results, text):
        yield {
            "event": event_of.get((mention["start"], mention["end"])),
            **{key: mention[key] for key in ("start", "end", "text", "label")},
            "score": mention["scores"][mention["label"]],
            "cues": "; ".join(cue["text"] for cue in mention["cues"]),
        }
