import json
from pathlib import Path

import pytest
from spacy.cli.evaluate import evaluate as spacy_evaluate
from typer.testing import CliRunner

from spacy_factuality.cli import app
from spacy_factuality.training.export import export

GOLD = Path(__file__).parents[1] / "fixtures" / "en-tiny.txt"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def converted(tmp_path):
    assert run("convert", GOLD, tmp_path / "gold.spacy").exit_code == 0
    return tmp_path / "gold.spacy"


def test_both_levels_get_scores_and_a_confusion_matrix(tiny_model):
    result = run("evaluate", tiny_model, GOLD)
    rows = [line.split() for line in result.stdout.splitlines()]
    assert result.stdout.count("gold \\ predicted") == 3
    assert ["CF", "0", "2", "0", "100.0", "100.0", "100.0"] in rows
    assert ["CT+", "2", "0", "0", "0", "0", "100.0", "100.0", "100.0"] in rows
    assert "Finding mentions" in result.stdout


def test_json_is_the_same_for_a_converted_file_and_a_saved_host_pipeline(tiny_model, nlp, converted, tmp_path):
    nlp.to_disk(tmp_path / "host")
    figures = json.loads(run("evaluate", tiny_model, GOLD, "--json").stdout)
    assert figures["mention_confusion"]["F"] == {"F": 6, "CF": 0, "U": 0}
    assert json.loads(run("evaluate", tmp_path / "host", converted, "--json").stdout) == figures


def test_no_ask_leaves_out_the_described_events(tiny_model):
    assert "Verdicts on described events" in run("evaluate", tiny_model, GOLD).stdout
    result = run("evaluate", tiny_model, GOLD, "--no-ask")
    assert result.exit_code == 0 and "Verdict on the main event" in result.stdout and "described" not in result.stdout


def test_a_model_without_a_reader_scores_descriptions_only_with_ask(tiny_model, tiny_as_bundled, tmp_path):
    export(tiny_model, tmp_path / "bare")
    figures = json.loads(run("evaluate", tmp_path / "bare", GOLD, "--json").stdout)
    assert figures["verdict_accuracy"] == 1 and not any(key.startswith("ask_") for key in figures)
    assert not tiny_as_bundled.cache_info().misses
    asked = json.loads(run("evaluate", tmp_path / "bare", GOLD, "--json", "--ask").stdout)
    assert asked["ask_overall_accuracy"] == 1 and asked.items() >= figures.items()


def test_a_reader_alone_is_scored_on_descriptions(tiny_reader):
    figures = json.loads(run("evaluate", tiny_reader, GOLD, "--json").stdout)
    assert figures["ask_accuracy"] == figures["ask_absent_recall"] == 1
    assert all(key.startswith("ask_") for key in figures)
    assert "For descriptions, add --ask" in run("evaluate", tiny_reader, GOLD, "--no-ask").stderr


def test_spacy_evaluate_scores_both_levels(tiny_model, nlp, converted, tmp_path):
    nlp.to_disk(tmp_path / "host")
    for model in (tiny_model, str(tmp_path / "host")):
        spacy_evaluate(model, converted, output=tmp_path / "scores.json")
        figures = json.loads((tmp_path / "scores.json").read_text())
        assert figures["mention_found_f"] == figures["mention_macro_f"] == figures["verdict_macro_f"] == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.jsonl", None, "There is no file"),
        ("broken.spacy", "not a DocBin", "DocBin"),
        ("unlabelled.jsonl", '{"text": "It fell."}', "nothing to score"),
        ("wrong.jsonl", '{"text": "It fell.", "verdict": "yes"}', "line 1: 'yes' is not a verdict"),
    ],
)
def test_bad_data_is_one_line_of_error(tiny_model, tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_text(content)
    result = run("evaluate", tiny_model, tmp_path / name)
    assert result.exit_code == 1
    assert message in result.stderr and result.stderr.count("\n") == 1


def test_an_unknown_model_is_named():
    assert "There is no factuality model 'huge'" in run("evaluate", "huge", GOLD).stderr
