"""What `summarize` shows in a terminal, and its rows for a spreadsheet."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..coverage.tally import CAUTION, SIDES, Coverage
from ..files.spreadsheet import csv_lines, kept_columns
from .content import one_line

_COLOURS = dict(zip(SIDES, ("green", "yellow", "red"), strict=True))
_COLUMNS = ("claim", "date", "id", "side", "verdict", "score", "copy_of", "best_quote", "evidence")


def show_coverage(console: Console, coverages: list[Coverage], *, articles: bool) -> None:
    """Each claim's sides, and with `articles` the verdicts in date order."""
    for coverage in coverages:
        console.print(Text(f"Claim: {one_line(coverage.claim)}", "bold"))
        console.print(Text(coverage.reach))
        if coverage.entries:
            console.print(_sides(coverage))
        if coverage.entries and articles:
            console.print(_articles(coverage))
    console.print(Text(CAUTION, "dim"))


def coverage_csv(coverages: list[Coverage]) -> Iterator[str]:
    """A row for each claim and each article that is about it."""
    names = list({name: None for coverage in coverages for entry in coverage.entries for name in entry.report.fields})
    yield csv_lines([[*_COLUMNS, *kept_columns(names, _COLUMNS)]])
    for coverage in coverages:
        best = {side.fact: side.best for side in coverage.sides}
        for entry in coverage.entries:
            label, score, quote, _ = entry.answer
            row = [coverage.claim, entry.date, entry.report.id, SIDES[entry.fact], label, round(score, 3)]
            yield csv_lines(
                [[*row, entry.copy_of, entry is best[entry.fact], quote, *map(entry.report.fields.get, names)]]
            )


def _sides(coverage: Coverage) -> Table:
    counts = [Column(name, justify="right") for name in ("Articles", "Distinct")]
    table = Table(Column("Side", no_wrap=True), *counts, Column("Best quote", overflow="fold"), box=box.SIMPLE_HEAD)
    for side in coverage.sides:
        best = side.best
        quote = Text.assemble(one_line(best.answer.quote), (f" ({one_line(best.source)})", "dim")) if best else ""
        name = Text.assemble((side.name, f"bold {_COLOURS[side.fact]}"))
        for leaning in side.leanings:
            name.append(f"\n  {leaning}", "dim")
        table.add_row(name, f"{len(side.entries):,}", f"{side.distinct:,}", quote)
    return table


def _articles(coverage: Coverage) -> Table:
    first = 0 if any(entry.date for entry in coverage.entries) else 1
    columns = [
        Column("Date", no_wrap=True),
        Column("Article", overflow="fold", max_width=24),
        Column("Verdict", no_wrap=True),
        Column("Evidence", overflow="fold"),
    ]
    table = Table(*columns[first:], box=box.SIMPLE_HEAD)
    for entry in coverage.entries:
        label, score, quote, _ = entry.answer
        verdict = Text.assemble((f"{label:3}", _COLOURS[entry.fact]), f" {score:4.0%}")
        copy = None if entry.copy_of is None else Text(f"reprint of {one_line(entry.copy_of)}", "dim")
        cells = [Text(entry.date), Text(one_line(entry.source)), verdict, copy or Text(one_line(quote))]
        table.add_row(*cells[first:])
    return table
