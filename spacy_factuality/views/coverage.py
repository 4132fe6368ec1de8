"""The page that `summarize` writes: for each claim, its sides, a timeline and the articles in date order."""

from collections.abc import Iterator
from importlib.resources import files

from ..coverage.tally import CAUTION, Coverage, Entry, Side
from .content import MEANINGS
from .elements import element, escaped, tone
from .html import page_end, page_start
from .timeline import timeline


def coverage_page(coverages: list[Coverage]) -> Iterator[str]:
    style = element("style", files(__package__).joinpath("coverage.css").read_text(encoding="utf-8"))
    yield page_start("Claims across the coverage").replace("</head>", f"{style}</head>")
    for coverage in coverages:
        parts = [element("h2", escaped(coverage.claim), dir="auto"), element("p", f"{coverage.reach} {CAUTION}")]
        if coverage.entries:
            sides = element("div", "".join(map(_side, coverage.sides)), "fx-sides")
            parts += [sides, timeline(coverage), _table(coverage.entries)]
        yield element("article", '<span class="fx-kind">Claim</span>' + "".join(parts), "fx-claim") + "\n"
    yield page_end()


def _side(side: Side) -> str:
    count = len(side.entries)
    parts = [
        element("b", side.name.capitalize()),
        element("p", f"<strong>{count:,}</strong> article{'s' * (count != 1)}, {side.distinct:,} distinct"),
        element("p", ", ".join(side.leanings), "fx-note") if side.leanings else "",
    ]
    if best := side.best:
        parts.append(element("blockquote", escaped(best.answer.quote), dir="auto"))
        parts.append(element("p", escaped(" · ".join(filter(None, [best.source, best.date]))), "fx-note"))
    return element("section", "".join(parts), f"fx-event {tone(side.fact)}")


def _table(entries: list[Entry]) -> str:
    first = 0 if any(entry.date for entry in entries) else 1
    head = "".join(element("th", name) for name in ("Date", "Article", "Verdict", "Evidence")[first:])
    body = "\n".join(element("tr", "".join(_cells(entry)[first:]), tone(entry.answer.label)) for entry in entries)
    return element("div", element("table", element("thead", element("tr", head)) + element("tbody", body)), "fx-table")


def _cells(entry: Entry) -> list[str]:
    label, score, quote, _ = entry.answer
    copy = "" if entry.copy_of is None else element("p", escaped(f"reprint of {entry.copy_of}"), "fx-note")
    verdict = f"{element('span', label, 'fx-tag')} {MEANINGS[label]} {element('span', f'{score:.0%}', 'fx-score')}"
    return [
        element("td", entry.date or "no date", "fx-short"),
        element("td", escaped(entry.source) + copy, "fx-source"),
        element("td", verdict, "fx-short"),
        element("td", escaped(quote), "fx-quote", dir="auto"),
    ]
