import csv
import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin, Span
from spacy.vocab import Vocab

from spacy_factuality.batch import annotator, workers

ASK = '--ask "the bridge collapsed"'


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_json_lines_hold_a_whole_record_for_each_article(command):
    Path("claims.txt").write_text("\ufeffthe bridge collapsed\n\nthe mill closed \n", encoding="utf-8")
    first, _, third, _ = records(
        command(f"annotate articles.csv --format jsonl --keep date {ASK} --ask-file claims.txt")
    )
    assert (first["version"], first["id"], first["fields"]) == (1, "a1", {"date": "2024-03-14"})
    last = first["mentions"][-1]
    assert (first["text"][last["start"] : last["end"]], last["label"]) == ("collapse", "CF")
    assert first["events"][0]["label"] == first["asked"][0]["verdict"]["label"] == "CT-"
    assert [(asked["claim"], bool(asked["verdict"])) for asked in third["asked"]] == [
        ("the bridge collapsed", False),
        ("the mill closed", True),
    ]


def test_a_table_has_a_row_for_each_claim_or_else_each_event(command):
    command(f"annotate articles.csv -o claims.csv --keep date,outlet {ASK}")
    assert Path("claims.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert [(row["id"], row["outlet"], row["verdict"]) for row in rows("claims.csv")][:3] == [
        ("a1", "Herald", "CT-"),
        ("a2", "Café, Daily", "CT+"),
        ("a3", "Courier", ""),
    ]
    text = '{"id": "=1+1", "text": "The mayor resigned on Monday.\\nThe mill did not close."}\n{"text": "."}'
    command("annotate --input-format jsonl -o events.csv", input=text)
    assert [(row["id"], row["event"], row["verdict"], row["evidence"]) for row in rows("events.csv")] == [
        ("'=1+1", "0", "CT+", "The mayor resigned on Monday."),
        ("'=1+1", "1", "CT-", "The mill did not close."),
        ("no-id-2", "", "", ""),
    ]


def test_piped_text_gets_a_view_for_reading(command):
    view = command("annotate", input="The mill may close in spring.").stdout
    assert "close[U" in view and "PS+ leans yes" in view and "\x1b" not in view


def test_a_page_holds_every_article(command):
    command("annotate articles.csv -o page.html --keep outlet")
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.count("<article") == 4 and page.count("<!DOCTYPE") == 1 and "a2 · Café, Daily" in page
    assert sorted(path.name for path in Path().iterdir()) == ["articles.csv", "page.html"]


def test_docs_keep_their_annotation_and_gain_ours(command):
    doc = spacy.blank("en")("The mill may close in spring.")
    doc.ents, doc.user_data["id"] = [Span(doc, 1, 2, "FAC")], "mine"
    doc.user_data["._.", "outlet", None, None] = "Herald"
    DocBin(docs=[doc, doc], store_user_data=True).to_disk("in.spacy")
    command('annotate in.spacy -o out.spacy --keep outlet --ask "the mill closed"')
    _, doc = DocBin().from_disk("out.spacy").get_docs(Vocab())
    assert (doc.ents[0].label_, doc[3]._.factuality, doc._.factuality) == ("FAC", "U", "PS+")
    assert (doc.user_data["id"], doc.user_data["outlet"]) == ("mine", "Herald")
    assert doc.user_data["asked"][0]["verdict"]["label"] == "PS+"


def test_bad_records_are_placed_and_the_rest_go_on(command):
    lines = ['{"text": "It fell."}', "{broken", json.dumps({"text": "a" * 1_000_001}), '{"text": "It stood."}']
    result = command("annotate --input-format jsonl --format jsonl --keep dat", status=3, input="\n".join(lines))
    assert [record["id"] for record in records(result)] == ["1", "4"]
    for message in ("line 2: This is not JSON", "line 3: The text has 1,000,001", "2 bad records", "field 'dat'"):
        assert message in result.stderr


def test_a_piped_table_is_not_one_article(command):
    assert "--input-format csv" in command("annotate", status=1, input=Path("articles.csv").read_bytes()).stderr


def test_repeated_ids_stay_and_are_reported_once(command):
    Path("a.jsonl").write_text('{"id": "a", "text": "It fell."}\n' * 3)
    result = command("annotate a.jsonl --format jsonl")
    assert [record["id"] for record in records(result)] == ["a"] * 3
    assert result.stderr.count("'a.jsonl': 2 articles repeat an id, as 'a', line 2") == 1


def test_claims_are_utf8_whatever_the_articles_are(command):
    Path("a.txt").write_text("The café closed.", encoding="cp1252")
    Path("claims.txt").write_text("the café closed", encoding="utf-8")
    line = "annotate a.txt --encoding cp1252 --ask-file claims.txt --format jsonl"
    (record,) = records(command(line))
    assert (record["text"], record["asked"][0]["claim"]) == ("The café closed.", "the café closed")
    for encoding in ("cp1252", "utf-16"):
        Path("claims.txt").write_text("the café closed", encoding=encoding)
        assert "claims.txt: This is not UTF-8" in command(line, status=1).stderr


def test_workers_and_a_renewed_tokenizer_change_nothing(command, monkeypatch):
    command(f"annotate articles.csv -o one.csv {ASK}")
    monkeypatch.setattr(workers, "_BATCH_ARTICLES", 1)
    monkeypatch.setattr(annotator, "_MAX_WORDS", 0)
    command(f"annotate articles.csv -o two.csv {ASK} --n-process 2")
    assert rows("one.csv") == rows("two.csv")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("articles.csv -o old.csv", "--overwrite"),
        ("articles.csv -o old.csv --resume", "is complete"),
        ("articles.csv -o ./articles.csv --overwrite", "also an input"),
        ("articles.csv -o link.csv --overwrite", "also an input"),
        ("articles.csv --ask-file old.csv -o old.csv --overwrite", "also an input"),
        ("articles.csv -o old.csv --overwrite --text-field body", "no column 'body'"),
        ("articles.csv -o old.csv --overwrite --model none", "no factuality model 'none'"),
        ("articles.csv -o old.csv --overwrite --ask ' '", "must be a clause"),
        ("articles.csv out.csv", "--output"),
        ("articles.csv -o out.xlsx", "--format"),
        ("articles.csv --resume", "--output"),
        ("articles.csv --encoding klingon", "no encoding"),
        ("articles.csv --lang klingon", "no tokenizer"),
        ("- --keep date", "--input-format"),
        ("- --ask-field claims", "--input-format"),
        ("articles.csv --ask-field claims", "no column 'claims'"),
        ("- --input-format xlsx", "cannot be piped"),
        ("- --input-format csv", "no articles"),
    ],
)
def test_a_refused_run_names_the_cause_and_touches_no_file(command, arguments, cause):
    Path("old.csv").write_text("precious")
    Path("link.csv").hardlink_to("articles.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cause in command(f"annotate {arguments}", status=1).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_bundled_small_model_sends_a_claim_to_the_bundled_reader(command, tiny_as_bundled):
    text = "Posts claimed the bridge collapsed. The mayor said the bridge did not collapse."
    (record,) = records(command(f"annotate --model small --format jsonl {ASK}", input=text))
    verdict = record["asked"][0]["verdict"]
    assert (verdict["label"], verdict["mentions"][0]["text"], verdict["mentions"][0]["label"]) == (
        "CT-",
        "collapse",
        "CF",
    )
