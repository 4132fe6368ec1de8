"""The page that `summarize` writes: for each claim, its sides, a timeline and the articles in date order."""

from collections.abc import Iterator

from ..coverage.tally import CAUTION, SIDES, Coverage
from .html import page_end, page_start
from .templating import fill
from .timeline import lay_out


def coverage_page(coverages: list[Coverage]) -> Iterator[str]:
    yield page_start("Claims across the coverage", "coverage.css")
    for coverage in coverages:
        yield fill("claim.html", coverage=coverage, timeline=lay_out(coverage), caution=CAUTION, sides=SIDES)
    yield page_end()
