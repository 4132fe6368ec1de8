"""The `._.` attributes. Each is a getter over what the Doc stores."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from spacy.tokens import Doc, Span, Token

from .labels import MENTION_LABELS
from .stored import best, find_mention, get_results, mention_scores, to_span
from .verdict import Verdict


def register(attr: str = "factuality") -> None:
    """Set up the extensions whose names start with `attr`. Needed only to read stored Docs without a component."""
    if not (isinstance(attr, str) and attr.isidentifier()):
        raise ValueError(f"attr must be a Python name, such as 'factuality', not {attr!r}.")
    getters: list[tuple[Any, str, Callable]] = [
        (Token, attr, _label),
        (Span, attr, _label),
        (Token, f"{attr}_scores", _scores),
        (Span, f"{attr}_scores", _scores),
        (Span, f"{attr}_cues", _cues),
        (Doc, attr, _main_event),
        (Doc, f"{attr}_events", _events),
    ]
    taken = [
        f"{owner.__name__}._.{name}"
        for owner, name, getter in getters
        if owner.has_extension(name) and getattr(owner.get_extension(name)[2], "func", None) is not getter
    ]
    if Doc.has_extension(f"{attr}_data") and not Doc.has_extension(f"{attr}_events"):
        taken.append(f"Doc._.{attr}_data")
    if taken:
        raise ValueError(f'{taken[0]} belongs to other code. Choose another name with config={{"attr": ...}}.')
    for owner, name, getter in getters:
        owner.set_extension(name, getter=partial(getter, attr), setter=partial(_refuse, name), force=True)
    Doc.set_extension(f"{attr}_data", default=None, force=True)


def _mention_value(attr: str, item: Token | Span, column: Literal["scores", "cues"]) -> Any:
    results = get_results(item.doc, attr)
    if "mentions" not in results or not len(item):
        return None
    start, end = (item.idx, item.idx + len(item)) if isinstance(item, Token) else (item.start_char, item.end_char)
    number = find_mention(results, start, end)
    return None if number is None else results["mentions"][column][number]


def _scores(attr: str, item: Token | Span) -> dict[str, float] | None:
    fine = _mention_value(attr, item, "scores")
    return None if fine is None else mention_scores(fine)


def _label(attr: str, item: Token | Span) -> str:
    if "mentions" in get_results(item.doc, attr):
        scores = _scores(attr, item)
        return best(scores) if scores else ""
    # Gold, or a DocBin without user data: the span group is all there is.
    start, end = (item.i, item.i + 1) if isinstance(item, Token) else (item.start, item.end)
    spans = [span for span in item.doc.spans.get(attr, []) if span.start < end and start < span.end]
    spans.sort(key=lambda span: ((span.start, span.end) != (start, end), span.start))
    return spans[0].label_ if spans and spans[0].label_ in MENTION_LABELS else ""


def _cues(attr: str, span: Span) -> list[Span]:
    return [to_span(span.doc, bounds) for bounds in _mention_value(attr, span, "cues") or []]


def _events(attr: str, doc: Doc) -> list[Verdict]:
    return [Verdict(doc, event) for event in get_results(doc, attr).get("events", [])]


def _main_event(attr: str, doc: Doc) -> Verdict | None:
    events = get_results(doc, attr).get("events")
    return Verdict(doc, events[0]) if events else None


def _refuse(name: str, item: Any, value: Any) -> None:
    raise AttributeError(
        f"._.{name} is read-only. Gold labels go in doc.spans; to carry results through Doc.from_json, export the "
        "extension whose name ends in _data."
    )
