"""HTML with no script and nothing to fetch. A page is `page_start`, any number of articles, and `page_end`."""

from functools import cache
from importlib.resources import files

from spacy.tokens import Doc

from ..labels import MENTION_LABELS
from .cards import card
from .content import MEANINGS, Asked, entries, one_line
from .elements import element, escaped, tag, tone
from .marking import Mention, Stretch, stretches

#: This many events start unfolded, and all that were asked.
_UNFOLDED = 2


@cache
def style() -> str:
    return f"<style>{files(__package__).joinpath('page.css').read_text(encoding='utf-8')}</style>"


def page_start(title: str | None = None) -> str:
    return (
        '<!DOCTYPE html>\n<html class="factuality-page"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{escaped(title or "Factuality")}</title>{style()}</head>\n<body><div class="factuality">\n'
    )


def page_end() -> str:
    return "<footer>A label is what the text conveys, not whether that is true.</footer></div></body></html>\n"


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
    marked = "".join(_stretch(stretch, text) for stretch in stretches(doc, attr))
    reading = element("div", marked, "fx-text", dir="auto", lang=doc.lang_) + _legend()
    unfolded = max(len(asked or {}) + 1, _UNFOLDED)
    events = "".join(card(entry, len(text), unfolded=number < unfolded) for number, entry in enumerate(shown))
    events += element("p", note, "fx-note") if note else ""
    heading = element("h2", escaped(title), dir="auto") if title else ""
    columns = element("div", reading, "fx-reading") + (element("div", events, "fx-events") if events else "")
    return element("article", heading + element("div", columns, "fx-columns")) + "\n"


def _stretch(stretch: Stretch, text: str) -> str:
    """Labels and brackets are drawn by the style sheet, so that copying the text gives the text alone."""
    words = escaped(stretch.text)
    if stretch.cued:
        targets = ", ".join(f"“{text[mention.start : mention.end]}”" for mention in stretch.cued)
        words = element("span", words, f"fx-cue {tone(stretch.cued[0].label)}", title=f"Cue for {targets}")
    if not stretch.covering:
        return words
    opening = "".join(_bracket(mention, "fx-opens") for mention in stretch.opening)
    closing = "".join(_bracket(mention, "fx-closes") + tag(mention.label) for mention in stretch.closing)
    hint = "\n".join(_hint(mention, text) for mention in stretch.covering)
    return element("mark", opening + words + closing, tone(stretch.covering[-1].label), title=hint)


def _bracket(mention: Mention, side: str) -> str:
    if not mention.number:
        return ""
    return element("span", "", f"{side} {tone(mention.label)}", data_number=str(mention.number))


def _hint(mention: Mention, text: str) -> str:
    score = "" if mention.score is None else f" ({mention.score:.0%})"
    cues = f". Cues: {mention.cue_words(text)}" if mention.cues else ""
    return one_line(f"{text[mention.start : mention.end]}: {MEANINGS.get(mention.label, mention.label)}{score}{cues}")


def _legend() -> str:
    keys = [element("span", f"{tag(label)} {MEANINGS[label]}") for label in MENTION_LABELS]
    cue = element("span", element("span", "cue", "fx-cue") + " behind a label")
    return element("div", "".join(keys) + cue, "fx-legend")
