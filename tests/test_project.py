"""project.yml and its configs, with tiny settings."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly
from spacy.cli.package import package
from spacy.cli.train import train
from spacy.util import load_config
from weasel.cli.run import project_run
from weasel.util import load_project_config

from spacy_factuality.corpora.formats import read_records
from spacy_factuality.encoders.wrapping import deferred
from spacy_factuality.training import step
from spacy_factuality.training.export import export

ROOT = Path(__file__).parents[1]
GOLD = str(ROOT / "tests" / "fixtures" / "en-tiny.txt")
TINY = {"training.max_steps": 3, "training.eval_frequency": 2, "training.optimizer.learn_rate.warmup_steps": 1}
TEXT = "The mayor resigned on Monday. The mill did not close."


def trained(config, output, **paths):
    overrides = {f"paths.{key}": path for key, path in {"train": GOLD, "dev": GOLD, **paths}.items()}
    train(ROOT / "configs" / config, output, overrides=TINY | overrides | {"nlp.lang": "en"})
    return str(output / "model-last")


def holding(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("factuality", config={"model": model})
    return nlp


def test_starter_corpus_has_both_levels_in_both_languages_and_no_dev_text_in_train():
    splits = [list(read_records(ROOT / "assets" / "starter" / f"{split}.jsonl")) for split in ("train", "dev")]
    for records in splits:
        assert {record["lang"] for record in records if record.get("spans") and record.get("events")} == {"en", "es"}
    assert not set.intersection(*({record["text"] for record in records} for records in splits))


def scripts(folder, path):
    """The lines of each command, with `path` in every variable that names a file or a folder."""
    shutil.copy(ROOT / "project.yml", folder)
    names = ("name", "train", "dev", "config", "corpora", "dlef", "results")
    project = load_project_config(folder, overrides={f"vars.{name}": path for name in names})
    return {command["name"]: command["script"] for command in project["commands"]}


@pytest.mark.parametrize("path", ["plain", "Ana's news/año 1", "C:/Users/Ana Ruiz/new"])
def test_every_command_gets_the_same_arguments_on_windows(tmp_path, path):
    commands = scripts(tmp_path, path)
    assert path in shlex.split(commands["convert"][0])
    for line in (line for script in commands.values() for line in script):
        windows = shlex.split(line, posix=False)
        if windows[:3] == ["python", "-m", step.__name__]:
            windows = [step.unquoted(argument) for argument in windows]
        assert windows == shlex.split(line)


def test_convert_step_takes_windows_arguments_and_replaces_its_output(tmp_path, monkeypatch):
    shutil.copy(GOLD, tmp_path / "en-my data.txt")
    output = tmp_path / "corpus" / "en-my data.txt" / "train.spacy"
    output.parent.mkdir(parents=True)
    output.touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(step, "is_windows", True)
    monkeypatch.setattr(sys, "argv", shlex.split(scripts(tmp_path, "en-my data.txt")["convert"][0], posix=False)[2:])
    with pytest.raises(SystemExit) as stop:
        step.main()
    assert stop.value.code == 0 and output.stat().st_size


def test_train_workflow_converts_trains_and_evaluates(tmp_path, monkeypatch, capfd):
    def run_command(command, capture):
        """Only `spacy train` gets a new interpreter, in which it must find us by our entry points."""
        assert command[1:3] == ["-m", step.__name__]
        if command[3] == "spacy":
            subprocess.run(command, check=True)
            return
        monkeypatch.setattr(sys, "argv", command[2:])
        with pytest.raises(SystemExit) as stop:
            step.main()
        assert stop.value.code == 0

    monkeypatch.setattr("weasel.cli.run.run_command", run_command)
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copy(GOLD, tmp_path / "en-my data.txt")
    load_config(ROOT / "configs" / "cnn.cfg", overrides=TINY).to_disk(tmp_path / "tiny.cfg")
    variables = {"vars.config": "tiny.cfg", "vars.train": "en-my data.txt", "vars.dev": GOLD}
    project_run(tmp_path, "train", overrides=variables)
    output = capfd.readouterr().out
    assert "Finding mentions" in output and "Verdict on the main event" in output
    model = tmp_path / "training" / "custom" / "model-last"
    meta = srsly.read_json(model / "meta.json")
    assert all(meta["performance"][f"{name}_loss"] > 0 for name in ("tok2vec", "token_factuality", "doc_factuality"))
    weights = load_config(model / "config.cfg")["training"]["score_weights"]
    assert all(name in meta["performance"] for name, weight in weights.items() if weight)


def test_transformer_config_trains_a_model_that_leaves_the_hosts_transformer_alone(tiny_bert, tmp_path):
    model = trained("transformer.cfg", tmp_path, transformer=tiny_bert)
    assert srsly.read_json(Path(model) / "meta.json")["performance"]["transformer_loss"] > 0
    nlp = holding(model)
    assert nlp(TEXT)._.trf_data is None and nlp("")._.factuality is None
    nlp.add_pipe("transformer", first=True, config={"model": {"name": tiny_bert}}).initialize(list)
    before = nlp(TEXT, disable=["factuality"])._.trf_data.tensors[0]
    doc = nlp(TEXT)
    assert nlp.get_pipe("factuality").ask(doc, doc[2:3]).mentions[0].text == "resigned"
    np.testing.assert_array_equal(doc._.trf_data.tensors[0], before)
    with pytest.raises(ValueError, match="found no token vectors"):
        spacy.load(model, disable=["transformer"])(TEXT)


def test_fine_tuning_an_export_changes_adapters_and_heads_alone(bert_model, tmp_path):
    export(bert_model, tmp_path / "exported")
    tuned = trained("finetune.cfg", tmp_path / "tuned", source=str(tmp_path / "exported"))
    before, after = (
        {(name, key): value for name, pipe in nlp.pipeline for key, value in deferred(pipe.model).state_dict().items()}
        for nlp in map(spacy.load, (bert_model, tuned))
    )
    changed = [name for name in before if not before[name].equal(after[name])]
    assert {component for component, _ in changed} == {"tok2vec", "token_factuality", "doc_factuality"}
    assert {key.rpartition(".")[2] for component, key in changed if component == "tok2vec"} == {"up", "down"}
    assert max((before[name] - after[name]).abs().max() for name in changed) < 0.01


def test_packaged_pipeline_requires_us_and_is_a_model(tiny_model, nlp, tmp_path, monkeypatch, assert_same):
    package(Path(tiny_model), tmp_path, name="mills", version="1.0.0", create_sdist=False)
    folder = tmp_path / "en_mills-1.0.0"
    (requirement,) = [line for line in srsly.read_json(folder / "meta.json")["requirements"] if "factuality" in line]
    assert requirement.replace("_", "-").startswith("spacy-factuality>=")
    subprocess.run([sys.executable, "setup.py", "--quiet", "egg_info"], cwd=folder, check=True)
    monkeypatch.syspath_prepend(folder)
    assert_same([holding("en_mills")(TEXT)], [nlp(TEXT)])
