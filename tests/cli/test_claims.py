"""`annotate` with --ask, --ask-field and --reader."""

import csv
import io
import json
from pathlib import Path

import pytest
import srsly
from spacy.pipeline import Tok2Vec
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_factuality.pipeline import claim_factuality

TEXT = "The mayor resigned on Monday. The mill did not close."
DENIED = "Posts claimed the bridge collapsed. The mayor said the bridge did not collapse."
ARTICLES = [
    {"id": "a", "text": TEXT, "summary": "The mayor resigned. The bridge collapsed."},
    {"id": "b", "text": TEXT, "summary": ""},
    {"id": "c", "text": DENIED, "summary": "the bridge collapsed"},
]
CHECK = "annotate in.jsonl --ask-field summary"


@pytest.fixture(autouse=True)
def articles(command):
    srsly.write_jsonl("in.jsonl", ARTICLES)


def labels(answers):
    return [(answer["claim"], answer["verdict"] and answer["verdict"]["label"]) for answer in answers]


def table(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_json_lines_hold_each_sentence_of_a_records_own_summary(command):
    command(f"{CHECK} --ask 'the mill closed' -o out.jsonl")
    first, second, third = srsly.read_jsonl("out.jsonl")
    assert labels(first["checked"]) == [("The mayor resigned.", "CT+"), ("The bridge collapsed.", None)]
    assert all(first["summary"][item["start"] : item["end"]] == item["claim"] for item in first["checked"])
    assert labels(first["asked"]) == labels(second["asked"]) == [("the mill closed", "CT-")]
    assert "checked" not in second and labels(third["checked"]) == [("the bridge collapsed", "CT-")]
    assert first["options"]["ask_field"] == "summary" and first["events"]


def test_each_item_of_a_list_is_a_claim(command):
    claims = ["the mayor resigned", "the mill closed"]
    srsly.write_jsonl("in.jsonl", [{"text": TEXT, "summary": claims}])
    checked = json.loads(command(f"{CHECK} --format jsonl").stdout)["checked"]
    assert labels(checked) == [(claims[0], "CT+"), (claims[1], "CT-")]


def test_a_table_has_a_row_for_each_sentence_and_loses_no_article(command):
    with open("in.csv", "w", newline="") as file:
        csv.writer(file).writerows([ARTICLES[0], *(article.values() for article in ARTICLES)])
    rows = table(command("annotate in.csv --ask-field summary --format csv"))
    assert [(row["id"], row["claim"], row["verdict"], row["evidence"]) for row in rows] == [
        ("a", "The mayor resigned.", "CT+", "The mayor resigned on Monday."),
        ("a", "The bridge collapsed.", "", ""),
        ("b", "", "", ""),
        ("c", "the bridge collapsed", "CT-", "The mayor said the bridge did not collapse."),
    ]


def test_views_and_docs_hold_the_summary_too(command):
    for option in ("", "--format html"):
        assert "The bridge collapsed." in command(f"{CHECK} {option}").stdout
    command(f"{CHECK} -o out.spacy")
    *_, doc = DocBin().from_disk("out.spacy").get_docs(Vocab())
    assert labels(doc.user_data["checked"]) == [(doc.user_data["summary"], "CT-")]


def test_an_overlong_claim_costs_only_its_own_record(command):
    srsly.write_jsonl("in.jsonl", [{"id": "long", "text": TEXT, "summary": "mill" * 300}, ARTICLES[2]])
    result = command(f"{CHECK} --format csv", status=3)
    assert [row["id"] for row in table(result)] == ["c"] and "line 1" in result.stderr and "1000" in result.stderr


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_a_resumed_run_needs_the_same_summaries_and_writes_what_an_unbroken_one_does(command, monkeypatch, format):
    def interrupt(journal):
        raise KeyboardInterrupt

    monkeypatch.setattr("spacy_factuality.batch.workers._BATCH_ARTICLES", 1)
    command(f"{CHECK} -o whole.{format}")
    srsly.write_jsonl("in.jsonl", ARTICLES[:2])
    with monkeypatch.context() as patch:
        patch.setattr("spacy_factuality.batch.journal.Journal.finish", interrupt)
        command(f"{CHECK} -o out.{format}", status=130)
    resume = f"-o out.{format} --resume"
    assert "Give the same options" in command(f"annotate in.jsonl {resume}", status=1).stderr
    assert "made with ask_field 'summary'" in command(f"annotate in.jsonl --ask-field id {resume}", status=1).stderr
    srsly.write_jsonl("in.jsonl", [ARTICLES[0] | {"summary": "It rained."}, *ARTICLES[1:]])
    assert "1 of the 2 articles" in command(f"{CHECK} {resume}", status=1).stderr
    srsly.write_jsonl("in.jsonl", ARTICLES)
    assert "2 of them" in command(f"{CHECK} {resume}").stderr
    assert Path(f"out.{format}").read_bytes() == Path(f"whole.{format}").read_bytes()


@pytest.mark.parametrize(
    ("options", "encodings"), [("--format jsonl", 1), ("--format csv --max-events 1", 1), ("--format csv", 0)]
)
def test_an_article_is_encoded_once_and_for_a_table_of_claims_not_at_all(command, monkeypatch, options, encodings):
    encoded, indexed, predict, index = [], [], Tok2Vec.predict, claim_factuality.IndexedText
    monkeypatch.setattr(Tok2Vec, "predict", lambda pipe, docs: encoded.extend(map(str, docs)) or predict(pipe, docs))
    monkeypatch.setattr(claim_factuality, "IndexedText", lambda text, *rest: indexed.append(text) or index(text, *rest))
    assert "CT-" in command(f"{CHECK} --ask 'the mill closed' --ask 'the mayor resigned' {options}").stdout
    assert (encoded.count(DENIED), indexed.count(DENIED)) == (encodings, 1)
    assert not {"the mill closed", "the bridge collapsed"} & set(encoded) and bool(encoded) == bool(encodings)


def test_a_table_of_claims_gives_no_count_of_mentions_that_were_not_looked_for(command):
    line = "annotate in.jsonl --ask 'the mill closed' --format csv"
    alone, with_events = (table(command(f"{line} {option}"))[0] for option in ("", "--max-events 1"))
    assert with_events["mentions"] == "1" and alone == with_events | {"mentions": ""}


def test_reader_names_another_claim_reader(command, tiny_reader, tiny_model):
    line = "annotate in.jsonl --model small --ask 'the mill closed' -o out.jsonl"
    command(f"{line} --reader '{tiny_reader}'")
    first = next(srsly.read_jsonl("out.jsonl"))
    assert labels(first["asked"]) == [("the mill closed", "CT-")] and first["options"]["reader"] == tiny_reader
    assert "no factuality model 'mistyped'" in command(f"{line} --overwrite --reader mistyped", status=1).stderr
    assert "made with reader" in command(f"{line} --resume --reader '{tiny_model}'", status=1).stderr
