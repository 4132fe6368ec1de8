"""What a later release does: append a step to a format. The first release's files must then open through it."""

import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from typer.testing import CliRunner

from spacy_factuality.cli import app
from spacy_factuality.corpora.formats import read_records
from spacy_factuality.corpora.gold import get_gold, record_to_doc
from spacy_factuality.migrations import GOLD, PIPELINE, RECORD, RESULTS, WEIGHTS, Format, NewerFormat

SAVED = Path(__file__).parents[1] / "fixtures" / "saved-0.1.0"
INNER = SAVED / "pipeline" / "factuality" / "pipeline"
TEXT = "The mayor resigned on Monday."
NEWER = "format version 2, and this release reads up to version 1. Upgrade spacy_factuality"


@pytest.fixture
def add_step(monkeypatch):
    """Returns the list of the data that the step is given."""

    def add(format, change=lambda data: {}):
        seen = []
        monkeypatch.setattr(format, "steps", [*format.steps, lambda data: seen.append(data) or data | change(data)])
        return seen

    return add


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line beside the first four saved results, without their claims, and what they were made from."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(INNER, "inner")
    shutil.copy(SAVED / "gold.jsonl", tmp_path)
    srsly.write_jsonl("out.jsonl", [line | {"asked": []} for line in srsly.read_jsonl(SAVED / "results.jsonl")][:4])
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def resume(run):
    return run(*["annotate", "gold.jsonl", "--model", "inner", "--lang", "xx", "--output", "out.jsonl", "--resume"])


def stored_docs(name):
    return list(DocBin().from_disk(SAVED / name).get_docs(Vocab()))


def test_steps_run_in_order_from_the_datas_version_and_leave_it_alone():
    def step(name):
        return lambda data: data.update(path=data["path"] + name) or data

    format, first = Format("It has", [step("a"), step("b")]), {"version": 1, "path": ""}
    upgraded = [format.upgraded(data) for data in (first, first | {"version": 2}, first | {"version": 3})]
    assert upgraded == [{"version": 3, "path": path} for path in ("ab", "b", "")]
    assert first == {"version": 1, "path": ""}


def test_results_in_a_doc(add_step):
    add_step(RESULTS, lambda data: {"events": [event | {"disputed": True} for event in data["events"]]})
    docs = stored_docs("results.spacy")
    assert (docs[0]._.factuality, docs[0][-2]._.factuality) == ("CT-", "CF")
    assert all(doc._.factuality.disputed for doc in docs)
    assert not spacy.load(SAVED / "pipeline")(TEXT)._.factuality.disputed


def test_records_are_summarised(add_step, run):
    before = run("summarize", SAVED / "results.jsonl").stdout
    add_step(RECORD, lambda data: {"asked": [asked | {"claim": "the bridge gave way!"} for asked in data["asked"]]})
    after = run("summarize", SAVED / "results.jsonl")
    assert after.exit_code == 0 and after.stdout != before
    assert after.stdout == before.replace("the bridge collapsed\n", "the bridge gave way!\n")


def test_run_is_resumed(add_step, run):
    seen = add_step(RECORD)
    assert "Wrote 6 articles to out.jsonl, 4 of them from the earlier run" in resume(run).output
    assert [line["version"] for line in srsly.read_jsonl("out.jsonl")] == [1, 1, 1, 1, 2, 2] and len(seen) == 4
    assert "6 of them from the earlier run" in resume(run).output


def test_gold_goes_through_a_step_once_in_both_its_forms(add_step):
    expected = [record | {"version": 2, "id": record["id"] + "+"} for record in read_records(SAVED / "gold.jsonl")]
    add_step(GOLD, lambda data: {"id": data["id"] + "+"})
    assert [get_gold(record_to_doc(record)) for record in read_records(SAVED / "gold.jsonl")] == expected
    assert list(map(get_gold, stored_docs("gold.spacy"))) == expected


def test_pipeline_from_disk_and_from_bytes(add_step, assert_same):
    docs, old = stored_docs("results.spacy"), spacy.load(SAVED / "pipeline").to_bytes()
    seen = add_step(PIPELINE)
    nlp = spacy.load(SAVED / "pipeline")
    assert_same(nlp.pipe(doc.text for doc in docs), docs)
    assert_same(nlp.from_bytes(old).from_bytes(nlp.to_bytes()).pipe(doc.text for doc in docs), docs)
    assert [(data["version"], "config" in data) for data in seen] == [(1, False), (1, True)]


@pytest.mark.parametrize("kind", [".", "transformer"])
def test_weights_go_through_a_step_once(add_step, kind):
    def hotter(data):
        return {"weights": {key: 2 * w if key.endswith("temperature") else w for key, w in data["weights"].items()}}

    seen = add_step(WEIGHTS, hotter)
    nlp = spacy.load(SAVED / kind / "pipeline")
    inner = nlp.from_bytes(nlp.to_bytes()).get_pipe("factuality").inner
    assert [float(inner.get_pipe(name).head.temperature) for name in inner.pipe_names[1:]] == [2, 2]
    assert len(seen) == 3 and inner(TEXT)._.factuality == "CT+"


@pytest.mark.parametrize("format", [PIPELINE, WEIGHTS], ids=["pipeline", "weights"])
def test_newer_pipeline_is_named(format, add_step, monkeypatch, tmp_path):
    nlp = spacy.load(SAVED / "pipeline")
    add_step(format)
    nlp.to_disk(tmp_path)
    data = nlp.to_bytes()
    monkeypatch.undo()
    for load in (lambda: spacy.load(tmp_path), lambda: nlp.from_bytes(data)):
        with pytest.raises(NewerFormat, match=f"{format.subject} {NEWER}"):
            load()


def test_newer_results_and_gold_are_named(add_step, monkeypatch, tmp_path):
    add_step(RESULTS)
    add_step(GOLD)
    doc, gold = spacy.load(INNER)(TEXT), record_to_doc({"text": TEXT})
    srsly.write_jsonl(tmp_path / "gold.jsonl", [get_gold(gold)])
    monkeypatch.undo()
    for read in (lambda: doc._.factuality, lambda: get_gold(gold), lambda: list(read_records(tmp_path / "gold.jsonl"))):
        with pytest.raises(ValueError, match=NEWER):
            read()


def test_newer_records_are_named_and_kept(run):
    srsly.write_jsonl("out.jsonl", [line | {"version": 2} for line in srsly.read_jsonl("out.jsonl")])
    saved = Path("out.jsonl").read_bytes()
    for result in (resume(run), run("summarize", "out.jsonl")):
        assert result.exit_code == 1 and NEWER in " ".join(result.output.split())
    assert Path("out.jsonl").read_bytes() == saved
