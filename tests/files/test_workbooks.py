from datetime import date, datetime

import pytest

openpyxl = pytest.importorskip("openpyxl")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def test_cells_read_as_in_a_csv_file(read):
    header = [None, "ID", " Text", "date"]
    rows = [["Coverage"], [], header, [None, 1.0, "It fell._x000D_\nIt rained. ", date(2024, 1, 2)], [], header]
    book = workbook(News=[*rows, [None, 7, "It stood.", datetime(2024, 1, 3, 21, 30)], [None, 8], [None, 9, 2024]])
    book["News"]["B7"].number_format = "000"
    book.save("a.xlsx")
    assert read("a.xlsx", keep=("date",)) == [
        ("1", "It fell.\nIt rained.", {"date": "2024-01-02"}),
        ("007", "It stood.", {"date": "2024-01-03T21:30:00"}),
        "a.xlsx, sheet 'News', row 8: The text is empty.",
        ("9", "2024", {"date": ""}),
    ]


def test_each_sheet_of_articles_is_read_and_the_others_are_reported(read):
    book = workbook(
        Notes=[["column", "meaning"], ["text", "The article"], ["date", "When it came out"]],
        March=[["id", "text"], ["a", "It fell."]],
        April=[["text", "id", "note"], ["It stood.", "b"]],
        Old=[["id", "text"], ["c", "It rained."]],
        Empty=[],
    )
    book["Old"].sheet_state = "hidden"
    book.save("a.xlsx")
    first, second, hidden, notes = read("a.xlsx")
    assert (first, second) == (("a", "It fell.", {}), ("b", "It stood.", {}))
    assert "hidden sheet 'Old'" in hidden and "sheet 'Notes'" in notes


def test_a_missing_column_or_another_kind_of_file_is_named(read):
    workbook(News=[["id", "body"], [1, "It fell."]]).save("a.xlsx")
    assert "no column 'text'. Row 1 has 'id', 'body'" in read("a.xlsx")[0]
    assert "not an .xlsx workbook" in read("a.xlsx", "id,text\n")[0]
