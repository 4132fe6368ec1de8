from datetime import datetime

import pytest

from spacy_factuality.coverage.dates import read_date


@pytest.mark.parametrize(
    "text",
    ["2024-03-02", "2024/3/2", "2024.03.02", "20240302", "2 March 2024", "Mar. 2nd, 2024", "02-Mar-2024", "2-Mar-24"],
)
def test_a_certain_date_needs_no_format(text):
    assert read_date(text) == datetime(2024, 3, 2)


@pytest.mark.parametrize(
    "text",
    [
        "2 Mar 2024 21:30",
        "2 Mar 2024 09:30 PM",
        "March 2, 2024 9:30\u202fPM",
        "Saturday, March 2, 2024 at 9:30 P.M.",
        "2nd March 2024, 9.30pm",
        "9:30 PM 02-Mar-2024",
        "2024-03-02 9:30 pm",
        "20240302T213000",
        "202403022130",
    ],
)
def test_an_evening_is_not_a_morning(text):
    assert read_date(text) == datetime(2024, 3, 2, 21, 30)


def test_twelve_is_the_first_hour():
    assert [read_date(f"2 Mar 2024 12:05 {half}").hour for half in ("AM", "PM")] == [0, 12]


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-02 4:30",
        "2024-03-01T23:30-05:00",
        "2024-03-02t04:30:00.000z",
        "2024-03-02 04:30 utc",
        "Sat, 02 Mar 2024 05:30:00 +0100",
        "Sat, 02 Mar 2024 13:30:00 JST",
        "Fri, 01 Mar 2024 22:30:00 CST",
        "March 1, 2024 11:30 p.m. ET",
        "2024-03-02 06:30 UTC+2",
        "2024-03-02 06:30 GMT +2",
        "2024-03-02 06:30UTC+2",
        "2024-03-02 05:30:00 +0100 CET",
        "Sat Mar 02 2024 05:30:00 GMT+0100 (Central European Standard Time)",
        "Sat Mar 02 04:30:00 +0000 2024",
        "1709353800",
        "1709353800.0",
        "1709353800000",
        "1709353800000000000",
    ],
)
def test_times_in_different_zones_compare_in_utc(text):
    assert read_date(text) == datetime(2024, 3, 2, 4, 30)


def test_a_regions_clock_follows_summer_time():
    assert read_date("July 1, 2024 8:00 AM ET") == datetime(2024, 7, 1, 12)


@pytest.mark.parametrize("zone", ["IST", "CST", "XYZ"])
def test_an_uncertain_zone_is_named(zone):
    with pytest.raises(ValueError, match=f"time zone {zone} in the date '2024-03-02 09:30 {zone}'"):
        read_date(f"2024-03-02 09:30 {zone}")


@pytest.mark.parametrize(
    "text",
    [
        *["02/03/2024", "2.3.24", "02/03/02", "24/03/31", "9:30 PM 02-03-2024", "02 03 2024", "020324", "02032024"],
        *["45353", "2024", "2024-13-01", "March 2024", "2 March", "9:30", "Monday", "nan", "2024-03-02 9:30-17:00"],
        *["2024-03-02 9.30", "0001-01-01T00:00+01:00", "9" * 50],
    ],
)
def test_an_uncertain_date_is_never_guessed(text):
    with pytest.raises(ValueError, match="--date-format"):
        read_date(text)


def test_a_day_past_twelve_is_no_month():
    assert read_date("31/03/2024") == read_date("3/31/2024") == datetime(2024, 3, 31)


def test_a_format_settles_day_and_month():
    assert [read_date("02/03/2024", format).month for format in ("%d/%m/%Y", "%m/%d/%Y")] == [3, 2]


def test_a_format_that_would_lose_pm_is_refused():
    with pytest.raises(ValueError, match="write the hour as %I"):
        read_date("02/03/2024 09:30 PM", "%d/%m/%Y %H:%M %p")


def test_an_article_is_not_searched_for_a_date():
    with pytest.raises(ValueError, match="too long for a date"):
        read_date("2 March 2024 " * 100)
