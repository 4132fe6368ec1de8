"""The articles on a claim through time, as SVG: a lane for each side, and a bar for each period."""

from collections import Counter
from datetime import datetime, time, timedelta

from ..coverage.tally import SIDES, Coverage
from .elements import element, escaped, tone

_LEFT, _WIDTH, _LANE, _TALLEST = 100, 880, 66, 44
_MOST_PERIODS, _MOST_TICKS = 44, 7


def timeline(coverage: Coverage) -> str:
    """Empty if no article has a date."""
    dated = [(entry.report.date, entry) for entry in coverage.entries if entry.report.date]
    if not dated:
        return ""
    first, step, pattern = _periods([date for date, _ in dated])
    totals = Counter(((date - first) // step, entry.fact) for date, entry in dated)
    distinct = Counter(((date - first) // step, entry.fact) for date, entry in dated if entry.copy_of is None)
    periods = max(period for period, _ in totals) + 1
    pitch, unit = _WIDTH / periods, min(_TALLEST / max(totals.values()), 16)
    floors = {fact: _LANE * number for number, fact in enumerate(SIDES, 1)}

    shapes = [
        f'<text class="fx-lane-name {tone(fact)}" y="{y - 3}">{SIDES[fact].capitalize()}</text>'
        f'<line x1="0" x2="{_LEFT + _WIDTH}" y1="{y}" y2="{y}"/>'
        for fact, y in floors.items()
    ]
    for period in range(0, periods, -(-periods // _MOST_TICKS)):
        x, y = _LEFT + (period + 0.5) * pitch, _LANE * len(SIDES)
        shapes.append(f'<line x1="{x:.1f}" x2="{x:.1f}" y1="{y}" y2="{y + 6}"/>')
        shapes.append(f'<text x="{x:.1f}" y="{y + 20}">{first + period * step:{pattern}}</text>')
    for (period, fact), total in totals.items():
        x, y, width = _LEFT + (period + 0.5) * pitch, floors[fact], min(pitch - 4, 30)
        bars = [
            f'<rect class="{kind}" x="{x - width / 2:.1f}" y="{y - count * unit:.1f}" width="{width:.1f}" '
            f'height="{count * unit:.1f}"/>'
            for kind, count in (("fx-copies", total), ("fx-distinct", distinct[period, fact]))
        ]
        hint = f"From {first + period * step:{pattern}}, {SIDES[fact]}: {total}, {distinct[period, fact]} distinct"
        label = f'<text x="{x:.1f}" y="{y - total * unit - 4:.1f}">{total}</text>'
        shapes.append(element("g", element("title", escaped(hint)) + "".join(bars) + label, tone(fact)))

    count, name = (step.days, "day") if step.days else (step.seconds // 3600, "hour")
    caption = f"A bar counts the articles of {count} {name}{'s' * (count > 1)}. Its hollow part is reprints."
    if undated := len(coverage.entries) - len(dated):
        caption += f" Not drawn, for lack of a date: {undated:,}."
    box = f"0 0 {_LEFT + _WIDTH + 40} {_LANE * len(SIDES) + 28}"
    chart = element("svg", "".join(shapes), viewBox=box, role="img", aria_label="The table below, as a timeline")
    return element("figure", chart + element("figcaption", caption, "fx-note"), "fx-timeline")


def _periods(dates: list[datetime]) -> tuple[datetime, timedelta, str]:
    """The start of the first period, the length of each, and how to write their starts."""
    first, last = min(dates), max(dates)
    if last - first < timedelta(days=3) and any(date.time() != time() for date in dates):
        first, unit, pattern = datetime.combine(first, time(first.hour)), timedelta(hours=1), "%Y-%m-%d %H:%M"
    else:
        first, unit, pattern = datetime.combine(first, time()), timedelta(days=1), "%Y-%m-%d"
    return first, unit * ((last - first) // unit // _MOST_PERIODS + 1), pattern
