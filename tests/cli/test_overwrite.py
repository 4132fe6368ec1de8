import sys
from pathlib import Path

import pytest

from spacy_factuality.batch import run
from spacy_factuality.batch.journal import Journal

FORMATS = ["jsonl", "csv", "html", "spacy"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="POSIX modes and links")


def files():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("format", FORMATS)
def test_a_run_with_no_result_writes_nothing(command, format):
    Path(f"old.{format}").write_text("precious")
    before = files()
    for name in ("old", "new"):
        result = command(f"annotate -o {name}.{format} --overwrite", status=1, input="a" * 1_000_001)
        assert "over 1,000,000 characters" in result.stderr
    assert files() == before


@pytest.mark.parametrize("output", ["-o old.jsonl", "-o old.csv", "-o new.jsonl", "--format csv"])
def test_texts_that_the_model_refuses_write_nothing(command, monkeypatch, output):
    monkeypatch.setattr(run, "annotate_all", lambda *_: [run.Fault("a1", "Refused.")])
    for name in ("old.jsonl", "old.csv", "old.csv.partial"):
        Path(name).write_text("precious")
    before = files()
    result = command(f"annotate articles.csv {output} --overwrite", status=1)
    assert "nothing was written" in result.stderr and not result.stdout and files() == before


@posix
@pytest.mark.parametrize(
    "line, suffix",
    [
        *(("annotate articles.csv -o", format) for format in FORMATS),
        ("summarize results.jsonl -o", "csv"),
        ("convert gold.jsonl", "spacy"),
    ],
)
def test_an_output_keeps_its_mode_and_its_link(command, line, suffix):
    command("annotate articles.csv -o results.jsonl --ask 'the bridge collapsed'")
    Path("gold.jsonl").write_text('{"text": "It fell."}')
    target, link = Path("private"), Path(f"link.{suffix}")
    target.write_text("precious")
    target.chmod(0o600)
    link.symlink_to(target)
    command(f"{line} {link} --overwrite")
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o600
    assert target.stat().st_size and b"precious" not in target.read_bytes()


@posix
def test_an_interrupted_run_keeps_the_old_table_and_hides_its_texts(command, monkeypatch):
    def interrupt(journal):
        raise KeyboardInterrupt

    Path("old.csv").write_text("precious")
    Path("old.csv").chmod(0o600)
    monkeypatch.setattr(Journal, "finish", interrupt)
    command("annotate articles.csv -o old.csv --overwrite", status=130)
    assert Path("old.csv").read_text() == "precious" and Path("old.csv.partial").stat().st_mode & 0o777 == 0o600
