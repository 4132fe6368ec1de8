"""Reads dates whose meaning is certain, and never guesses whether the day or the month comes first."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import partial
from zoneinfo import ZoneInfo

from dateutil.parser import ParserError, parse

#: Seconds since 1970, from 1979 to 2033, or their thousandths, millionths or billionths. No date in digits starts so.
_EPOCH = re.compile(r"(1\d{9}|[3-9]\d{8})(?:\d{3}){0,3}(?:\.\d+)?")
_YEAR_FIRST = re.compile(r"(?<![\d+-])\d{4}[-/.]\d|^\d{8}")
_NAMED_MONTH_SECOND = re.compile(r"\d[-/ ][a-z]{3,}[-/ ]\d", re.IGNORECASE)
_FEED_DATE = re.compile(r"(\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d(:\d\d)? CST")
#: Usual spellings that dateutil misreads or refuses. It takes GMT+1 for an hour behind, and 9.30pm for 9pm.
_RESPELLINGS = {
    r"(?i)(?<![a-z])([ap])\.m\b\.?": r"\1m",
    r"(?i)(?<![\d.:])(\d\d?)\.(\d\d\s?[ap]m)\b": r"\1:\2",
    r"(?<![a-z])(utc|gmt)\b": "UTC",
    r"(?<![A-Z])(?:UTC|GMT|[A-Z]{1,3}[DS]T|[CEW]ET)\s?(?=[+-]\d)": " ",
    r"((?:\s|:\d\d)[+-]\d\d:?\d\d) (?:\(.*\)|[A-Z]{3,4})$": r"\1",
}
#: Hours ahead of UTC. A name that large regions share, such as IST or CST, is left out.
_ZONES = {
    "UTC": 0, "UT": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3,
    "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10,
    "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "PKT": 5, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "BRT": -3, "ART": -3,
    "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
_CLOCKS = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}
_LONGEST = 100


def read_date(text: str, format: str | None = None) -> datetime:
    """The moment in UTC, without a zone. A time that names no zone is taken as it stands."""
    if len(text) > _LONGEST:
        raise ValueError(f"{text[:40]!r}... is too long for a date. Name the right field with --date-field.")
    try:
        if format:
            moment = _in_format(text, format)
        elif epoch := _EPOCH.fullmatch(text):
            moment = datetime.fromtimestamp(int(epoch[1]), UTC)
        else:
            moment = _spelt(text)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ParserError, ArithmeticError):
        raise ValueError(
            f"Cannot be sure of the date {text!r}. Write it as 2024-03-31, or give its form, as in --date-format "
            "%d/%m/%Y or %m/%d/%Y."
        ) from None


def _in_format(text: str, format: str) -> datetime:
    if "%p" in format and "%I" not in format:
        raise ValueError(f"--date-format {format} would ignore PM. With %p, write the hour as %I.")
    try:
        moment = datetime.strptime(text, format)
    except (ValueError, re.error):
        raise ValueError(f"The date {text!r} does not fit --date-format {format}.") from None
    if "%Z" in format and not moment.tzinfo and not re.search("UTC|GMT", text.upper()):
        raise ValueError(f"%Z would ignore the time zone of {text!r}. Write it as an offset, such as +0900, for %z.")
    return moment


def _spelt(text: str) -> datetime:
    """dateutil fills in what is missing and picks an order. A date is certain if neither choice changes it."""
    plain = text
    for pattern, replacement in _RESPELLINGS.items():
        plain = re.sub(pattern, replacement, plain)
    read = partial(parse, plain, tzinfos=partial(_zone, text))
    readings = {
        read(default=datetime(2000, 1, 1)),
        read(default=datetime(2001, 3, 15), dayfirst=not _YEAR_FIRST.search(plain)),
        read(default=datetime(2000, 1, 1), yearfirst=not _NAMED_MONTH_SECOND.search(plain)),
    }
    if len(readings) > 1:
        raise ParserError(text)
    return readings.pop()


def _zone(text: str, name: str | None, seconds: int | None) -> tzinfo | None:
    if seconds is not None:
        if abs(seconds) > 14 * 3600:
            raise ParserError(text)
        return timezone(timedelta(seconds=seconds))
    if name is None:
        return None
    if name in _CLOCKS:
        return ZoneInfo(_CLOCKS[name])
    hours = -6 if _FEED_DATE.fullmatch(text) else _ZONES.get(name)  # The standard of feeds says whose CST it is.
    if hours is None:
        raise ValueError(f"Cannot be sure of the time zone {name} in the date {text!r}. Write it as in +05:30.")
    return timezone(timedelta(hours=hours))
