import csv
import io
import re
from pathlib import Path

import pytest


@pytest.fixture
def results(command):
    command('annotate articles.csv -o results.jsonl --keep date,outlet --ask "the bridge collapsed"')
    return Path("results.jsonl")


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def table(result):
    return [(row["date"], row["id"], row["side"], row["copy_of"]) for row in csv.DictReader(io.StringIO(result.stdout))]


def test_the_view_counts_each_side_and_names_no_winner(command, results):
    view = command("summarize results.jsonl").stdout
    assert re.findall(r"(affirms|leaves open|denies) +(\d) +(\d)", view) == [
        ("affirms", "2", "1"),
        ("leaves open", "0", "0"),
        ("denies", "1", "1"),
    ]
    assert "3 of 4" in view and "reprint of a2" in view and "not what is true" in view


def test_the_table_is_in_date_order(command, results):
    edit(results, '"date"', '"Published"')
    assert table(command("summarize results.jsonl --format csv --date-field published")) == [
        ("2024-03-13", "a2", "affirms", ""),
        ("2024-03-14", "a1", "denies", ""),
        ("2024-03-16", "a4", "affirms", "a2"),
    ]
    assert [row[:2] for row in table(command("summarize results.jsonl --format csv"))] == [
        ("", "a1"),
        ("", "a2"),
        ("", "a4"),
    ]


def test_the_page_has_a_timeline_and_escapes_users_text(command, results):
    for text in ("Herald", "the bridge"):
        edit(results, text, "<script>")
    command("summarize results.jsonl -o page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page
    assert re.findall(r"<title>From (.*?)</title>", page) == [
        "2024-03-13, affirms: 1, 1 distinct",
        "2024-03-14, denies: 1, 1 distinct",
        "2024-03-16, affirms: 1, 0 distinct",
    ]


def test_a_bad_line_or_date_is_placed_and_the_rest_count(command, results):
    edit(results, "2024-03-14", "n/a")
    with results.open("a") as file:
        file.write('{"text": "It fell."}\n{"version": 2}\n{"vers')
    result = command("summarize results.jsonl --format csv", status=3)
    assert table(result)[-1] == ("", "a1", "denies", "") and len(table(result)) == 3
    for message in (
        "line 1: Cannot be sure",
        "line 5: This is not a result",
        "line 6: The record has format version 2",
    ):
        assert message in result.stderr


def test_day_first_dates_need_their_format(command, results):
    edit(results, "2024-03-1", "01/02/202")
    assert "--date-format" in command("summarize results.jsonl", status=1).stderr
    assert table(command("summarize results.jsonl --format csv --date-format %d/%m/%Y"))[0][0] == "2023-02-01"


def test_a_refusal_names_the_remedy(command, results):
    command("annotate articles.csv -o unasked.jsonl")
    for arguments, cause in [
        ("unasked.jsonl", "--ask"),
        ("articles.csv", "annotate INPUT"),
        ("results.jsonl --date-field day", "--keep day"),
        ("results.jsonl -o articles.csv", "--overwrite"),
        ("results.jsonl -o results.jsonl --format csv --overwrite", "also an input"),
    ]:
        assert cause in command(f"summarize {arguments}", status=1).stderr


def test_evenings_and_zones_sort_by_their_true_time(command, results):
    for day, date in ((13, "31 Mar 2024 09:30 PM"), (14, "31 Mar 2024 10:00 AM"), (16, "31 Mar 2024 12:00:00 JST")):
        edit(results, f"2024-03-{day}", date)
    assert [row[:2] for row in table(command("summarize results.jsonl --format csv"))] == [
        ("2024-03-31 03:00", "a4"),
        ("2024-03-31 10:00", "a1"),
        ("2024-03-31 21:30", "a2"),
    ]
