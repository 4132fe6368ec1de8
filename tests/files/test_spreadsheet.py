import csv
import io

from spacy_factuality.files.spreadsheet import csv_lines, kept_columns


def test_no_text_becomes_a_formula_and_numbers_stay_numbers():
    formulas = ["=1+1", "+A1", "-1+A1", "@SUM(A1)", " \n=1", "\tx", "＝1"]
    (row,) = csv.reader(io.StringIO(csv_lines([[*formulas, "-3.5", -2, "CT-", None, ["=a"]]]), newline=""))
    assert row == [*(f"'{text}" for text in formulas), "-3.5", "-2", "CT-", "", '["=a"]']


def test_a_kept_column_never_hides_one_of_ours():
    assert kept_columns(["Score", "date"], ["score"]) == ["input_Score", "date"]
