"""HTML with no script and nothing to fetch. A page is `page_start`, any number of articles, and `page_end`."""

from functools import partial

from spacy.tokens import Doc

from ..results.labels import MENTION_LABELS
from .chart import LANES, chart_points
from .content import MEANINGS, Asked, entries, one_line
from .marking import Mention, stretches
from .templating import fill

#: This many events start unfolded, and all that were asked.
_UNFOLDED = 2


def style() -> str:
    return fill("style.html", sheets=["page.css"])


def page_start(title: str | None = None, *more_sheets: str) -> str:
    return fill("start.html", title=title or "Factuality", sheets=["page.css", *more_sheets])


def page_end() -> str:
    return fill("end.html")


def article(
    doc: Doc,
    *,
    attr: str = "factuality",
    title: str | None = None,
    asked: Asked | None = None,
    max_events: int | None = None,
) -> str:
    """The marked text beside its events."""
    shown, note = entries(doc, attr, asked, max_events)
    text = doc.text
    return fill(
        "article.html",
        title=title,
        text=text,
        lang=doc.lang_,
        stretches=stretches(doc, attr),
        hint=partial(_hint, text=text),
        labels=MENTION_LABELS,
        entries=shown,
        unfolded=max(len(asked or {}) + 1, _UNFOLDED),
        note=note,
        lanes=LANES,
        chart_points=partial(chart_points, text_length=len(text)),
    )


def _hint(mention: Mention, text: str) -> str:
    score = "" if mention.score is None else f" ({mention.score:.0%})"
    cues = f". Cues: {mention.cue_words(text)}" if mention.cues else ""
    return one_line(f"{text[mention.start : mention.end]}: {MEANINGS.get(mention.label, mention.label)}{score}{cues}")
