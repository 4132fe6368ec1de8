import json
from contextlib import closing
from pathlib import Path

import pytest

from spacy_factuality.batch import workers
from spacy_factuality.batch.job import Job
from spacy_factuality.batch.journal import Journal


def interrupt(command, monkeypatch, line):
    """Press Ctrl-C after two articles, and leave half a line as a power cut would."""
    add = Journal.add

    def add_two(journal, result):
        if result.record["id"] == "a3":
            with journal.path.open("ab") as file:
                file.write(b'{"version": 1, "id": "a3", "text": "Caf\xc3')
            raise KeyboardInterrupt
        add(journal, result)

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", add_two)
        assert "--resume" in command(line, status=130).stderr


def ids(path):
    return [json.loads(line)["id"] for line in Path(path).read_bytes().splitlines()]


@pytest.mark.parametrize("format", ["jsonl", "csv", "html", "spacy"])
def test_a_resumed_run_writes_what_an_unbroken_one_does(command, monkeypatch, format):
    monkeypatch.setattr(workers, "_BATCH_ARTICLES", 1)
    command(f"annotate articles.csv --keep date -o whole.{format}")
    line = f"annotate articles.csv --keep date -o broken.{format}"
    interrupt(command, monkeypatch, line)
    assert "--resume" in command(line, status=1).stderr
    assert "4 articles" in (message := command(f"{line} --resume").stderr) and "2 of them" in message
    assert Path(f"broken.{format}").read_bytes() == Path(f"whole.{format}").read_bytes()
    assert not list(Path().glob("*.partial"))


def test_resuming_adds_only_what_was_mended_or_is_new(command):
    twice = '{"id": "x", "text": "It fell."}\n' * 2
    line = "annotate --input-format jsonl -o out.jsonl --resume"
    command(line, status=3, input='{"id": "bad"}\n' + twice)
    for _ in range(2):
        command(line, input='{"id": "bad", "text": "It stood."}\n' + twice * 2)
        assert ids("out.jsonl") == ["x", "x", "bad", "x", "x"]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("articles.csv --ask 'it fell'", "made with ask"),
        ("articles.csv --max-events 1", "made with max_events"),
        ("articles.csv --keep date", "not in the input"),
        ("edited.csv", "1 of the 2 articles"),
    ],
)
def test_another_input_or_other_options_do_not_resume(command, monkeypatch, arguments, cause):
    Path("edited.csv").write_bytes(Path("articles.csv").read_bytes().replace(b"did not", b"did"))
    interrupt(command, monkeypatch, "annotate articles.csv -o out.jsonl")
    before = Path("out.jsonl").read_bytes()
    assert cause in command(f"annotate {arguments} -o out.jsonl --resume", status=1).stderr
    assert Path("out.jsonl").read_bytes() == before


def test_a_foreign_file_is_replaced_only_on_request(command):
    Path("out.jsonl").write_text("precious")
    assert "not a result" in command("annotate articles.csv -o out.jsonl --resume", status=1).stderr
    assert Path("out.jsonl").read_text() == "precious"
    command("annotate articles.csv -o out.jsonl --overwrite")
    assert ids("out.jsonl") == ["a1", "a2", "a3", "a4"]


@pytest.mark.parametrize("kept", [2, 4])
@pytest.mark.parametrize("ending", [b"", b"\r\n", b"\n\n"])
def test_a_whole_last_record_is_kept_however_it_ends(command, kept, ending):
    command("annotate articles.csv -o out.jsonl")
    saved = b"\n".join(Path("out.jsonl").read_bytes().splitlines()[:kept]) + ending
    Path("out.jsonl").write_bytes(saved)
    assert f"{kept} of them" in command("annotate articles.csv -o out.jsonl --resume").stderr
    after = Path("out.jsonl").read_bytes()
    assert after.startswith(saved) and after.endswith(b"\n")
    assert [json.loads(line)["id"] for line in after.splitlines() if line] == ["a1", "a2", "a3", "a4"]


def test_a_whole_last_record_that_the_input_lacks_is_not_dropped(command):
    line, first = "annotate --input-format jsonl -o out.jsonl --resume", '{"text": "It fell."}\n'
    command(line, input=first + '{"text": "It stood."}')
    Path("out.jsonl").write_bytes(saved := Path("out.jsonl").read_bytes().rstrip())
    assert "1 of the 2 articles" in command(line, status=1, input=first).stderr
    assert Path("out.jsonl").read_bytes() == saved


@pytest.mark.parametrize("format", ["jsonl", "csv"])
@pytest.mark.parametrize("option", ["--resume", "--overwrite"])
def test_two_runs_cannot_write_one_output(command, format, option):
    line = f"annotate articles.csv -o out.{format} {option}"
    with closing(Journal(Path(f"out.{format}"), Job("small", "en", (), (), None, format))) as other:
        assert "Another run" in command(line, status=1).stderr
        assert other.path.exists()
    command(line)
    assert {path.name for path in Path().iterdir()} == {"articles.csv", f"out.{format}"}
