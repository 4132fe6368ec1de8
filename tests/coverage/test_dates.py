from datetime import datetime

import pytest

from spacy_factuality.coverage.dates import read_date


@pytest.mark.parametrize(
    "text", ["2024-03-02", "2024/3/2", "20240302", "2 March 2024", "Mar. 2nd, 2024", "02-Mar-2024"]
)
def test_a_certain_date_needs_no_format(text):
    assert read_date(text) == datetime(2024, 3, 2)


@pytest.mark.parametrize("text", ["2024-03-01T23:30-05:00", "2024-03-02 04:30 UTC", "Sat, 02 Mar 2024 05:30:00 +0100"])
def test_times_in_different_zones_compare_in_utc(text):
    assert read_date(text) == datetime(2024, 3, 2, 4, 30)


@pytest.mark.parametrize("text", ["02/03/2024", "2.3.24", "45353", "1701011200000", "2024-13-01", "March 2024"])
def test_an_uncertain_date_is_never_guessed(text):
    with pytest.raises(ValueError, match="--date-format"):
        read_date(text)


def test_a_format_settles_day_and_month():
    assert [read_date("02/03/2024", format).month for format in ("%d/%m/%Y", "%m/%d/%Y")] == [3, 2]
