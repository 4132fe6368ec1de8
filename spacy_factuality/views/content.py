"""What both views say."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from spacy.tokens import Doc

from ..results.stored import get_results
from ..results.verdict import Verdict

Asked = Mapping[str, Verdict | None]

#: A label is what the text conveys, so none of these says that anything is true.
MEANINGS = {
    "F": "presented as real",
    "CF": "presented as not real",
    "U": "undetermined",
    "CT+": "reported as fact",
    "CT-": "reported as false",
    "PS+": "leans yes",
    "PS-": "leans no",
    "Uu": "left open",
}

# Control codes but tab and line feed, overrides of the writing direction, and lone surrogates.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAK = re.compile(r"\r\n?|[\x0b\x0c\x85]")


class Entry(NamedTuple):
    """An event to show. `kind` is "Asked", "Main event" or "Event".

    The text's own event is named by its mention, with the clause only quoted: under the name "the dam did not burst",
    CT- would read as a denial of the denial.
    """

    kind: str
    name: str
    verdict: Verdict | None
    clause: str = ""

    @property
    def meaning(self) -> str:
        if self.verdict is None:
            return "the text is not about this"
        return "reported not to have happened" if self.verdict == "CT-" and self.clause else MEANINGS[self.verdict]


def entries(doc: Doc, attr: str, asked: Asked | None, max_events: int | None) -> tuple[list[Entry], str]:
    """The asked events, then the text's own; and a note on those that are missing, if any are."""
    if max_events is not None and max_events < 0:
        raise ValueError(f"max_events must be 0 or more, or None for all events, not {max_events}.")
    results = get_results(doc, attr)
    if not (asked or attr in doc.spans or "mentions" in results or "events" in results):
        raise ValueError(
            f'The Doc has no results under {attr!r}. Make it with a pipeline that has nlp.add_pipe("factuality"), '
            "or pass that component's attr."
        )
    shown = [Entry("Asked", one_line(description), verdict) for description, verdict in (asked or {}).items()]
    events = results.get("events", [])
    for number, event in enumerate(events[:max_events]):
        shown.append(_own_entry("Event" if number else "Main event", Verdict(doc, event)))
    if hidden := len(events) - len(events[:max_events]):
        return shown, f"{hidden:,} more {'event is' if hidden == 1 else 'events are'} not shown."
    return shown, "No event was found." if "events" in results and not events else ""


def _own_entry(kind: str, verdict: Verdict) -> Entry:
    clause = verdict.description
    name = next((span for span in verdict.mentions if clause.start <= span.start < clause.end), clause)
    return Entry(kind, one_line(name.text), verdict, one_line(clause.text))


def printable(text: str) -> str:
    """Users' text with nothing in it that a terminal or a browser would obey, markup aside."""
    return _UNPRINTABLE.sub("\ufffd", _LINE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())
