import json
import subprocess
import sys

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from typer.testing import CliRunner

from spacy_factuality.cli import app
from spacy_factuality.corpora.gold import get_gold


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.xml").write_text('<t><text id="a">Va a <event factuality="U">ir</event>se.</text></t>')
    record = {"text": "It may fail.", "lang": "en", "spans": [{"start": 7, "end": 11, "label": ["CF", "U"]}]}
    (tmp_path / "b.jsonl").write_text(json.dumps(record) + '\n{"text": "A hoax.", "verdict": "CT-"}\n')
    (tmp_path / "bad.jsonl").write_text('{"text": "Fine."}\n{"text": 3}\n')
    (tmp_path / "empty.jsonl").touch()
    (tmp_path / "old.spacy").write_text("precious")
    return tmp_path


def convert(arguments):
    return CliRunner().invoke(app, ["convert", *arguments.split()])


def test_several_files_become_one_corpus_with_all_their_gold():
    result = convert("a.xml b.jsonl new/out.spacy")
    assert "b.jsonl: 2 documents (en 1, xx 1), 1 mention (CF|U 1), 1 verdict (CT- 1)" in result.output
    spanish, english, article = DocBin().from_disk("new/out.spacy").get_docs(Vocab())
    assert [token.text for token in spanish] == ["Va", "a", "ir", "se", "."]
    assert [(span.text, span.label_) for span in spanish.spans["factuality"]] == [("ir", "U")]
    assert get_gold(english)["spans"][0]["label"] == ["CF", "U"]
    assert get_gold(article)["events"][0]["verdict"] == "CT-" and "spans" not in get_gold(article)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.xml bad.jsonl old.spacy", "bad.jsonl, line 2: A record must be"),
        ("missing.xml old.spacy", "missing.xml: No such file"),
        ("empty.jsonl old.spacy", "found no records"),
        ("a.xml b.jsonl", "must end in .spacy"),
        ("old.spacy ./old.spacy", "also an input"),
        ("a.xml old.spacy --format csv", "'csv' is not a format"),
        ("a.xml old.spacy --lang spanish", "a.xml, record a: spaCy has no tokenizer"),
    ],
)
def test_a_fault_is_one_line_and_changes_no_file(folder, arguments, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = convert(f"{arguments} --overwrite")
    assert result.exit_code == 1
    assert message in result.stderr and result.stderr.count("\n") == 1
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_write_that_fails_halfway_keeps_the_old_output(folder, monkeypatch):
    def fill_the_disk(self, path):
        path.write_text("half")
        raise OSError("No space left on device")

    monkeypatch.setattr(DocBin, "to_disk", fill_the_disk)
    assert "No space" in convert("a.xml old.spacy --overwrite").stderr
    assert (folder / "old.spacy").read_text() == "precious" and not list(folder.glob(".*"))


def test_an_existing_output_is_replaced_only_on_request(folder):
    result = convert("a.xml old.spacy")
    assert result.exit_code == 1 and "--overwrite" in result.stderr
    assert (folder / "old.spacy").read_text() == "precious"
    assert convert("a.xml old.spacy --overwrite").exit_code == 0
    assert len(DocBin().from_disk("old.spacy")) == 1


def test_offsets_may_be_written_as_floats(folder):
    (folder / "c.jsonl").write_text('{"text": "It fell.", "spans": [{"start": 3.0, "end": 7.0, "label": "F"}]}')
    assert convert("c.jsonl out.spacy").exit_code == 0
    (doc,) = DocBin().from_disk("out.spacy").get_docs(Vocab())
    assert doc.spans["factuality"][0].text == "fell"


def test_the_package_runs_as_a_module(folder, request):
    command = [sys.executable, "-m", "spacy_factuality", "convert", folder / "a.xml", folder / "out.spacy"]
    result = subprocess.run(command, capture_output=True, text=True, cwd=request.config.rootpath, check=True)
    assert "Wrote 1 document" in result.stdout
