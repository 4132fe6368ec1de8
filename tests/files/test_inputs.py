import gzip
import json
import sys
import tracemalloc
from pathlib import Path

import pytest

from spacy_factuality.files.articles import MAX_RECORD
from spacy_factuality.files.sources import find_sources

CLEAN = 'id,text,date\na,"Né, ""he"" said.\nIt fell.",2024-01-02\nb,It stood.,2024-01-03\n'
ARTICLES = [("a", 'Né, "he" said.\nIt fell.', {"date": "2024-01-02"}), ("b", "It stood.", {"date": "2024-01-03"})]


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
def test_a_table_as_people_save_it_reads_like_a_clean_one(read, content):
    assert read("a.csv", content, keep=("date",)) == ARTICLES


def test_commas_in_a_single_column_and_very_long_cells_are_text(read):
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
def test_a_bad_row_is_placed_and_costs_no_other_row(read, row, cause):
    fault, *rest = read("a.csv", CLEAN.encode().replace(b"date\n", b"date\n" + row + b"\n"), keep=("date",))
    assert fault.startswith("a.csv, line 2: ") and cause in fault
    assert rest == ARTICLES


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read_when_it_is_named(read, encoding):
    assert "--encoding" in read("a.csv", CLEAN.encode(encoding))[0]
    assert read("a.csv", None, encoding, keep=("date",)) == ARTICLES


def test_a_missing_or_doubled_column_is_named(read):
    assert "no column 'body'. Line 1 has 'id', 'text', 'date'" in read("a.csv", CLEAN, text="body")[0]
    assert "no column 'outlet'" in read("a.csv", CLEAN, keep=("outlet",))[0]
    assert "2 fields are called 'text'" in read("a.csv", "text,text\na,b\n")[0]


def test_json_lines_keep_their_values_and_place_their_faults(read):
    lines = [json.dumps({"ID": 0, "Text": "A\u2028b", "n": [1]}, ensure_ascii=False), "", '{"text": ', "[]"]
    lines += ['{"text": 3}', '{"body": "x"}', '{"text": "\\ud800"}', '{"text": "c", "n": NaN}']
    first, *faults, last = read("a.jsonl", "\n".join(lines), keep=("n",))
    assert (first, last) == (("0", "A\u2028b", {"n": [1]}), ("no-id-7", "c", {"n": None}))
    assert [fault.split(":")[0] for fault in faults] == [f"a.jsonl, line {number}" for number in range(3, 8)]


def test_a_folder_gives_its_visible_text_files_in_order(read):
    for name in ("b.TXT", "a/c.md", ".hidden/d.txt", "._b.txt", "results.jsonl"):
        (Path("news") / name).parent.mkdir(parents=True, exist_ok=True)
        (Path("news") / name).write_bytes(b"\xef\xbb\xbfOne.\r\nTwo.")
    assert read("news") == [("a/c.md", "One.\nTwo.", {}), ("b.TXT", "One.\nTwo.", {})]
    assert find_sources([Path("news")], None)[1] == [Path("news/results.jsonl")]


def test_a_linked_folder_is_read_once_and_a_link_upwards_is_reported(read):
    for name in ("news/z/a.txt", "archive/b.txt"):
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text("It fell.")
    for link, target in {
        "news/old": "archive",
        "news/latest": "news/z",
        "archive/back": "news",
        "news/up": ".",
    }.items():
        Path(link).symlink_to(Path(target).resolve(), target_is_directory=True)
    assert [id for id, *_ in read("news")] == ["old/b.txt", "z/a.txt"]
    assert find_sources([Path("news")], None)[1] == [Path("news/up")]


def test_other_kinds_of_file_are_not_taken_for_text(read):
    assert "--input-format jsonl" in read("a.txt", '{"text": "It fell."}')[0]
    assert "--input-format jsonl" in read("a.txt", '[\n {"text": "It fell."}]')[0]
    assert "--input-format html" in read("a.txt", "<!DOCTYPE html><p>It fell.")[0]
    assert "gzip data" in read("a.txt", gzip.compress(b"It fell."))[0]
    assert "not a DocBin" in read("a.spacy", "It fell.")[0]
    with pytest.raises(ValueError, match="--input-format"):
        read("a.docx", "PK")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        separated("\t"),
        separated(", "),
        "Export\n\n" + separated(";"),
        ",Body ID,articleBody\n0,7,It fell.\n",
        "text\nIt fell.\n",
        "1,It fell.\n2,It stood.\n",
    ],
)
def test_a_table_is_not_taken_for_an_article_unless_the_user_says_so(read, content):
    assert "--input-format csv" in read("a.txt", content.encode("utf-16"), "utf-16")[0]
    assert read("a.txt", content, format="text") == [("a.txt", content, {})]


@pytest.mark.parametrize(
    "text",
    [
        "Paris, France\nThe dam burst, police said.\nIt rained, too.",
        "Floods hit 12,000 homes\nSome 3,000 people left.",
        "\tThe dam burst.\n\tIt rained.",
        "1.\tThe dam burst.\n2.\tIt rained.",
        "Scores\n\n| team | goals |\n|---|---|\n| A | 1 |",
        "By\tJane Doe\nDate\tMonday\nThe dam burst.\nIt rained.",
    ],
)
def test_prose_with_commas_and_tabs_is_an_article(read, text):
    assert read("a.txt", text) == [("a.txt", text, {})]


RECORDS = [{"id": id, "text": text, **kept} for id, text, kept in ARTICLES]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        "\ufeff\n" + json.dumps(RECORDS, indent=2),
        "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]",
        "\n".join(map(json.dumps, RECORDS)),
    ],
)
def test_an_array_reads_like_json_lines_under_either_name(read, name, content):
    assert read(name, content, keep=("date",)) == ARTICLES


@pytest.mark.parametrize("cut", [1, 2])
def test_a_cut_array_gives_its_whole_records_and_says_so(read, cut):
    *whole, fault = read("a.json", json.dumps(RECORDS)[:-cut], keep=("date",))
    assert whole == ARTICLES[: 3 - cut] and "cut short" in fault


def test_an_array_may_be_longer_than_a_record(read):
    texts = [f"{number} " + "a" * 900_000 for number in range(30)]
    assert [text for _, text, _ in read("a.json", json.dumps([{"text": text} for text in texts]))] == texts


def test_json_of_another_shape_is_named(read):
    assert "articles are in 'hits'" in read("a.json", json.dumps({"total": 2, "hits": RECORDS}))[0]
    assert 'orient="records"' in read("a.json", '{"text": {"0": "It fell."}}')[0]


def test_a_packed_file_reads_like_the_file_in_it(read):
    packed = gzip.compress(CLEAN.encode())
    assert read("a.CSV.GZ", packed, keep=("date",)) == ARTICLES
    assert read("a.json.gz", gzip.compress(json.dumps(RECORDS).encode()), keep=("date",)) == ARTICLES
    assert "cut short" in read("a.csv.gz", packed[:-20])[-1]
    assert "not gzip" in read("a.csv.gz", CLEAN)[0]


def test_a_made_up_id_is_no_other_records_id(read):
    lines = ['{"text": "a"}', '{"id": 1.0, "text": "b"}', '{"id": null, "text": "c"}', '{"id": 3, "text": "d"}']
    assert [id for id, *_ in read("a.jsonl", "\n".join(lines))] == ["no-id-1", "1", "no-id-3", "3"]
    assert [id for id, *_ in read("a.csv", "id,text\n,a\n1,b\n")] == ["no-id-1", "1"]
    assert [id for id, *_ in read("a.jsonl", '{"text": "a"}\n' * 2)] == ["1", "2"]


def test_a_lone_surrogate_is_not_blamed_on_the_encoding(read):
    (fault,) = read("a.jsonl", r'{"text": "A \ud83d dam burst."}')
    assert r"After 'A ' stands the lone surrogate \ud83d" in fault and "--encoding" not in fault
    assert r"lone surrogate \udca9" in read("a.jsonl", r'{"text": "A \udca9 dam burst."}')[0]


@pytest.mark.parametrize(
    "value, summary",
    [("A. B.", "A. B."), (["A.", "B."], "A.\n\nB."), ('["A.", "B."]', "A.\n\nB."), ("[sic] A.", "[sic] A."), (3.0, "3")]
    + [(blank, None) for blank in (" ", None, [], [""])],
)
def test_a_records_own_claims_are_read_as_text(read, value, summary):
    assert read("a.jsonl", json.dumps({"text": "a", "Claims": value}), ask="claims") == [("1", "a", summary)]


def test_the_field_of_claims_must_exist_and_hold_text(read):
    assert read("a.csv", "text,claims\na,It fell.\nb,\n", ask="claims") == [("1", "a", "It fell."), ("2", "b", None)]
    assert "--ask-field" in read("a.csv", CLEAN, ask="claims")[0]
    assert "--ask-field" in read("a.jsonl", '{"text": "a"}', ask="claims")[0]
    assert "list of strings" in read("a.jsonl", '{"text": "a", "claims": [{}]}', ask="claims")[0]


@pytest.mark.parametrize(
    "name, before, piece, after, others",
    [
        ("a.csv", "id,text\na,", "word ", "\nb,It stood.\n", ["b"]),
        ("a.csv", 'id,text\na,"', "c," + 'a ""word"" ' * 400 + "\n", '"\nb,It stood.\n', ["b"]),
        ("a.jsonl", '{"text": "', "word ", '"}\n{"id": "b", "text": "It stood."}', ["b"]),
        ("a.json", '[{"text": "', "word ", '"}]', []),
        ("a.txt", "", "word ", "", []),
    ],
    ids=["cell", "cell of lines", "line", "array", "text"],
)
def test_a_huge_record_is_refused_without_being_held(read, name, before, piece, after, others):
    size = 12 * MAX_RECORD
    with open(name, "w") as file:
        file.writelines([before, *[piece * (size // 100 // len(piece))] * 100, after])
    tracemalloc.start()
    fault, *rest = read(name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    Path(name).unlink()
    assert "limit" in fault and [id for id, *_ in rest] == others
    assert peak < size


@pytest.mark.parametrize("name, module", [("a.xlsx", "openpyxl"), ("a.parquet", "pyarrow"), ("a.html", "trafilatura")])
def test_a_missing_reader_names_its_extra(read, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert "spacy-factuality[files]" in read(name, "")[0]
