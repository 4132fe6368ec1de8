"""The layout of the articles on a claim through time: a lane for each side, and a bar for each period."""

from collections import Counter
from datetime import datetime, time, timedelta
from typing import NamedTuple

from ..coverage.tally import SIDES, Coverage

_LEFT, _WIDTH, _LANE, _TALLEST = 100, 880, 66, 44
_MOST_PERIODS, _MOST_TICKS = 44, 7


class Period(NamedTuple):
    x: float
    start: str


class Bar(NamedTuple):
    period: Period
    fact: str
    total: int
    distinct: int


class Timeline(NamedTuple):
    """In pixels: `floors` has the foot of each side's lane, and `unit` is the height of one article in a bar."""

    width: int
    height: int
    floors: dict[str, int]
    ticks: list[Period]
    bars: list[Bar]
    bar_width: float
    unit: float
    step: str
    undated: int


def lay_out(coverage: Coverage) -> Timeline | None:
    """None if no article has a date."""
    dated = [(entry.report.date, entry) for entry in coverage.entries if entry.report.date]
    if not dated:
        return None
    first, step, pattern = _periods([date for date, _ in dated])
    totals = Counter(((date - first) // step, entry.fact) for date, entry in dated)
    distinct = Counter(((date - first) // step, entry.fact) for date, entry in dated if entry.copy_of is None)
    count = max(number for number, _ in totals) + 1
    pitch = _WIDTH / count
    periods = [Period(_LEFT + (number + 0.5) * pitch, f"{first + number * step:{pattern}}") for number in range(count)]
    length, name = (step.days, "day") if step.days else (step.seconds // 3600, "hour")
    return Timeline(
        width=_LEFT + _WIDTH,
        height=_LANE * len(SIDES),
        floors={fact: _LANE * number for number, fact in enumerate(SIDES, 1)},
        ticks=periods[:: -(-count // _MOST_TICKS)],
        bars=[Bar(periods[number], fact, total, distinct[number, fact]) for (number, fact), total in totals.items()],
        bar_width=min(pitch - 4, 30),
        unit=min(_TALLEST / max(totals.values()), 16),
        step=f"{length} {name}{'s' * (length > 1)}",
        undated=len(coverage.entries) - len(dated),
    )


def _periods(dates: list[datetime]) -> tuple[datetime, timedelta, str]:
    """The start of the first period, the length of each, and how to write their starts."""
    first, last = min(dates), max(dates)
    if last - first < timedelta(days=3) and any(date.time() != time() for date in dates):
        first, unit, pattern = datetime.combine(first, time(first.hour)), timedelta(hours=1), "%Y-%m-%d %H:%M"
    else:
        first, unit, pattern = datetime.combine(first, time()), timedelta(days=1), "%Y-%m-%d"
    return first, unit * ((last - first) // unit // _MOST_PERIODS + 1), pattern
