"""Reads dates whose meaning is certain, and never guesses whether the day or the month comes first."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_MONTH_NAMES = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


def read_date(text: str, format: str | None = None) -> datetime:
    """The moment in UTC, without a zone. A time that names no zone is taken as it stands."""
    with suppress(ValueError, OverflowError):
        moment = datetime.strptime(text, format) if format else next(_readings(text), None)
        if moment:
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    if format:
        raise ValueError(f"The date {text!r} does not fit --date-format {format}.")
    raise ValueError(
        f"Cannot be sure of the date {text!r}. Write it as 2024-03-31, or give its form, as in --date-format %d/%m/%Y "
        "or %m/%d/%Y."
    )


def _readings(text: str) -> Iterator[datetime]:
    if start := _YEAR_FIRST.match(text):
        rest = re.sub(r" ?(UTC|GMT)$", "Z", text[start.end() :].upper())
        yield datetime.fromisoformat(f"{start[1]}-{start[2]:0>2}-{start[3]:0>2}{rest}")
    if re.fullmatch(r"\d{8}(T.+)?", text):
        yield datetime.fromisoformat(text)
    for format in _MONTH_NAMES:
        with suppress(ValueError):
            yield datetime.strptime(re.sub(r"(?<=\d)(st|nd|rd|th)\b|[-,.]", " ", text), format)
    if re.fullmatch(r"(\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d(:\d\d)? \S+", text):  # As in news feeds
        yield parsedate_to_datetime(text)
