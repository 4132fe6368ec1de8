import csv
import io

import pytest

from spacy_factuality.files.spreadsheet import csv_lines, kept_columns


def cells(*values):
    (row,) = csv.reader(io.StringIO(csv_lines([values]), newline=""))
    return row


def test_no_text_becomes_a_formula_and_numbers_stay_numbers():
    formulas = ["=1+1", "+A1", "-1+A1", "@SUM(A1)", " \n=1", "\tx", "＝1"]
    row = cells(*formulas, "-3.5", -2, "CT-", None, ["=a"])
    assert row == [*(f"'{text}" for text in formulas), "-3.5", "-2", "CT-", "", '["=a"]']


def test_control_codes_are_spelt_out_and_other_text_stays():
    assert cells("\x1b[31m", "\x9b2J", "a\rb", "\0=1") == [r"\x1b[31m", r"\x9b2J", r"a\rb", r"\x00=1"]
    plain = ["a\tb\r\nc\nd", "\u202bשלום\u202c", "a\xa0b\u200cc", "a" * 32_767]
    assert cells(*plain) == plain


@pytest.mark.parametrize(
    "text",
    ["a" * 32_767 + "=1+1", "=" * 32_767, "a" + "😀" * 20_000, "\x1b" * 10_000],
    ids=len,
)
def test_a_cell_too_long_for_excel_is_cut_and_says_so(text):
    cell, following = cells(text, "next")
    assert 32_000 < len(cell.encode("utf-16-le")) / 2 <= 32_767 and following == "next"
    assert cell.endswith(f"… [cut from {len(text):,} characters]") and not cell.startswith("=")


def test_a_kept_column_never_hides_one_of_ours():
    assert kept_columns(["Score", "date"], ["score"]) == ["input_Score", "date"]
