import json
import shlex
from pathlib import Path

import pytest
import srsly
from spacy.cli.train import train
from typer.testing import CliRunner
from weasel.util import load_project_config

from spacy_factuality.training.comparison import runs
from spacy_factuality.training.comparison.__main__ import app
from spacy_factuality.training.comparison.splits import cross_validation, first_sentences

ENGLISH = "tests/fixtures/dlef-english.xml"


def invoke(arguments, overrides):
    options = [part for name, value in overrides.items() for part in (f"--{name}", json.dumps(value))]
    return CliRunner().invoke(app, [*map(str, arguments), *options], catch_exceptions=False)


def project_command(name, **variables):
    """The arguments that project.yml gives our command."""
    project = load_project_config(Path.cwd(), overrides={f"vars.{key}": str(value) for key, value in variables.items()})
    (script,) = next(command["script"] for command in project["commands"] if command["name"] == name)
    return shlex.split(script)[4:]


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_dlef_runs_ten_folds_and_resumes(language, tiny, tmp_path, monkeypatch):
    corpus = f"tests/fixtures/dlef-{language}.xml"
    command = project_command("dlef", dlef=corpus, dlef_setting=language, results=tmp_path)
    real_fit, fitted = runs.fit, []

    def interrupted_fit(*arguments):
        fitted.append(arguments)
        if len(fitted) == 4:
            raise KeyboardInterrupt
        return real_fit(*arguments)

    monkeypatch.setattr(runs, "fit", interrupted_fit)
    assert invoke(command, tiny).exit_code
    result = invoke(command, tiny)
    assert (result.exit_code, result.output.count("done before"), len(fitted)) == (0, 3, 11)
    folds = [srsly.read_json(path)["test"] for path in tmp_path.glob(f"dlef-{language}/ulgn/*.json")]
    assert sum(sum(row.values()) for fold in folds for row in fold["verdict_confusion"].values()) == 20
    assert "Macro, n>1" in (tmp_path / f"dlef-{language}/results.md").read_text(encoding="utf-8")


def test_ablations_give_mean_and_spread_and_train_anew_after_a_change(tiny, english, tmp_path):
    corpus = tmp_path / "articles.jsonl"
    srsly.write_jsonl(corpus, [record | {"spans": []} for record in english.records[7:17]])
    command = project_command("compare-fnc1", ablations="gcn", results=tmp_path)
    command = [corpus if argument.endswith(".jsonl") else argument for argument in command]
    for layers in (1, 2):
        output = invoke(command, tiny | {"vars.token_width": 16, "vars.layers": layers}).stdout
        assert "done before" not in output and output.splitlines()[-1].count("±") == 5
    assert len(list(tmp_path.glob("ablations/gcn/seed-*.json"))) == 6


def test_spacy_train_takes_a_written_config(tiny, tmp_path):
    invoke(["config", tmp_path / "gat.cfg", "--system", "gat"], tiny)
    train(tmp_path / "gat.cfg", tmp_path, overrides={"paths.train": ENGLISH, "paths.dev": ENGLISH})
    assert "GAT.v1" in (tmp_path / "model-best/config.cfg").read_text(encoding="utf-8")


def test_folds_are_stratified_and_their_parts_never_meet(english):
    folds = cross_validation(english.records, 10)
    assert sorted(number for fold in folds for number in fold.test) == list(range(20))
    for fold in folds:
        assert sorted(fold.train + fold.dev + fold.test) == list(range(20))
        assert [english.records[number]["events"][0]["verdict"] for number in fold.test].count("CT+") == 1


def test_first_sentences_keep_only_their_own_mentions():
    spans = [{"start": 3, "end": 7, "label": "F"}, {"start": 12, "end": 16, "label": "F"}]
    record = first_sentences({"id": "1", "lang": "en", "text": "It fell. It rose.", "spans": spans}, 1)
    assert (record["text"], record["spans"]) == ("It fell.", spans[:1])


@pytest.mark.parametrize(
    "arguments, message",
    [(["missing.xml"], "No such file"), ([ENGLISH, "--folds", 11], "at most 10"), (["bare.jsonl"], "no verdict")],
)
def test_bad_input_is_one_line_and_writes_nothing(arguments, message, tmp_path):
    srsly.write_jsonl(tmp_path / "bare.jsonl", [{"text": "It fell."}])
    corpus = arguments[0] if arguments[0] == ENGLISH else tmp_path / arguments[0]
    result = invoke(["folds", corpus, tmp_path / "out", *arguments[1:]], {})
    assert result.exit_code == 1 and message in result.output and not (tmp_path / "out").exists()
