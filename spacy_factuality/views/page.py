"""One Doc as a whole page."""

from pathlib import Path

from spacy.tokens import Doc

from ..console import replacing
from . import html
from .content import Asked


class Page(str):
    """The HTML of a page. A notebook shows it as the page."""

    def _repr_html_(self) -> str:
        body = self.partition("<body>")[2].rpartition("</body>")[0]
        return html.style() + body


def render(
    doc: Doc,
    path: str | Path | None = None,
    *,
    attr: str = "factuality",
    title: str | None = None,
    asked: Asked | None = None,
    max_events: int | None = None,
) -> Page:
    """One self-contained HTML page with the text, its mentions and the verdict on each event.

    path: a file to write the page to as well.
    asked: descriptions of events, each with what `ask` answered. They stand before the text's own events.
    max_events: how many of the text's own events to show, the main one first. None shows all.
    """
    if not isinstance(doc, Doc):
        raise TypeError(f"render takes one Doc, not {type(doc).__name__}. Call it as render(nlp(text)).")
    article = html.article(doc, attr=attr, title=title, asked=asked, max_events=max_events)
    page = Page(html.page_start(title) + article + html.page_end())
    if path is not None:
        with replacing(Path(path)) as draft:
            draft.write_text(page, encoding="utf-8", newline="")
    return page
