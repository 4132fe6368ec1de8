import json
from pathlib import Path

import pytest

from spacy_factuality.files.articles import Fault, Fields
from spacy_factuality.files.inputs import find_sources, read_articles

CLEAN = 'id,text,date\na,"Né, ""he"" said.\nIt fell.",2024-01-02\nb,It stood.,2024-01-03\n'
ARTICLES = [("a", 'Né, "he" said.\nIt fell.', {"date": "2024-01-02"}), ("b", "It stood.", {"date": "2024-01-03"})]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content=None, encoding="utf-8", **fields):
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    items = read_articles(find_sources([Path(name)], None)[0], Fields(**fields), encoding)
    return [str(item) if isinstance(item, Fault) else (item.id, item.text, item.fields) for item in items]


def separated(separator):
    return CLEAN.replace("Né,", "Né~").replace(",", separator).replace("~", ",")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        "sep=;\n" + separated(";"),
        separated("\t"),
        separated(", "),
        CLEAN.replace("id,text,date", " ID ,Text,DATE"),
        CLEAN.replace("\nb,", "\n\n,,\n  \nb,"),
        'Text\n"Exported, with text",,\n\n' + CLEAN,
        CLEAN.replace("\nb,", "\nid,text,date\nb,"),
        CLEAN.replace("date\n", "date,\n").replace("02\n", "02,\n"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(content):
    assert read("a.csv", content, keep=("date",)) == ARTICLES


def test_commas_in_a_single_column_and_very_long_cells_are_text():
    long = "word " * 40_000 + "end"
    assert read("a.csv", f"Text\nIt fell, they say.\n{long}\n") == [("1", "It fell, they say.", {}), ("2", long, {})]


@pytest.mark.parametrize(
    "row, cause",
    [
        (b"x,It fell, they say,2024", "The header has 3 cells, and this row has 4"),
        (b"x,It fell", "this row has 2"),
        (b'x,"It fell,2024', "A quoted cell does not end"),
        (b"x,,2024", "The text is empty"),
        (b"x,Caf\xe9 shut,2024", "--encoding cp1252"),
    ],
)
def test_a_bad_row_is_placed_and_costs_no_other_row(row, cause):
    fault, *rest = read("a.csv", CLEAN.encode().replace(b"date\n", b"date\n" + row + b"\n"), keep=("date",))
    assert fault.startswith("a.csv, line 2: ") and cause in fault
    assert rest == ARTICLES


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read_when_it_is_named(encoding):
    assert "--encoding" in read("a.csv", CLEAN.encode(encoding))[0]
    assert read("a.csv", None, encoding, keep=("date",)) == ARTICLES


def test_a_missing_or_doubled_column_is_named():
    assert "no column 'body'. Line 1 has 'id', 'text', 'date'" in read("a.csv", CLEAN, text="body")[0]
    assert "no column 'outlet'" in read("a.csv", CLEAN, keep=("outlet",))[0]
    assert "2 fields are called 'text'" in read("a.csv", "text,text\na,b\n")[0]


def test_json_lines_keep_their_values_and_place_their_faults():
    lines = [json.dumps({"ID": 0, "Text": "A\u2028b", "n": [1]}, ensure_ascii=False), "", '{"text": ', "[]"]
    lines += ['{"text": 3}', '{"body": "x"}', '{"text": "\\ud800"}', '{"text": "c", "n": NaN}']
    first, *faults, last = read("a.jsonl", "\n".join(lines), keep=("n",))
    assert (first, last) == (("0", "A\u2028b", {"n": [1]}), ("7", "c", {"n": None}))
    assert [fault.split(":")[0] for fault in faults] == [f"a.jsonl, line {number}" for number in range(3, 8)]


def test_a_folder_gives_its_visible_text_files_in_order():
    for name in ("b.TXT", "a/c.md", ".hidden/d.txt", "._b.txt", "results.jsonl"):
        (Path("news") / name).parent.mkdir(parents=True, exist_ok=True)
        (Path("news") / name).write_bytes(b"\xef\xbb\xbfOne.\r\nTwo.")
    assert read("news") == [("a/c.md", "One.\nTwo.", {}), ("b.TXT", "One.\nTwo.", {})]
    assert find_sources([Path("news")], None)[1] == [Path("news/results.jsonl")]


def test_other_kinds_of_file_are_not_taken_for_text():
    assert "--input-format jsonl" in read("a.txt", '{"text": "It fell."}')[0]
    assert "not a DocBin" in read("a.spacy", "It fell.")[0]
    with pytest.raises(ValueError, match="as CSV"):
        read("a.xlsx", "PK")
