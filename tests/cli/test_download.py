"""With a mock of the hub's client, and a bundled reader that names a model on the hub."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import spacy
from spacy.util import load_config

from spacy_factuality.encoders.bundled import TRAINED

NAME, REVISION = "nobody/tiny", "0" * 40
TEXT = "The mayor resigned on Monday. The mill did not close."


@pytest.fixture
def hub(tiny_deberta, tiny_bundles, tiny_as_bundled, tmp_path, monkeypatch):
    state = SimpleNamespace(is_up=True, requests=[], encoders=[], cache=tmp_path / "cache")

    def download(name, file, revision):
        state.requests.append((name, revision))
        if not state.is_up:
            raise RuntimeError("No route\nto the hub.")
        folder = state.cache / f"models--{name.replace('/', '--')}" / "snapshots" / revision
        folder.mkdir(parents=True, exist_ok=True)
        return str(shutil.copy(Path(tiny_deberta) / file, folder))

    trained = shutil.copytree(tiny_bundles, tmp_path / "trained")
    shutil.copytree(TRAINED / "base", trained / "base", ignore=shutil.ignore_patterns("*.safetensors"))
    path, model = trained / "claims/config.cfg", "components.claim_factuality.model"
    load_config(path, {f"{model}.name": NAME, f"{model}.revision": REVISION}).to_disk(path)
    for module in ("encoders.bundled", "pipeline.claim_factuality"):
        monkeypatch.setattr(f"spacy_factuality.{module}.TRAINED", trained)
    monkeypatch.setattr("spacy_factuality.encoders.hub.load_transformer", lambda *model: state.encoders.append(model))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(state.cache))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    return state


def ask():
    nlp = spacy.blank("en")
    return nlp.add_pipe("factuality").ask(nlp.make_doc(TEXT), "the mill closed")


def test_after_download_a_claim_asks_the_hub_nothing(command, hub):
    assert f"Both models are in {hub.cache}." in command("download").stderr
    ((name, revision),) = hub.encoders
    assert "MiniLM" in name and len(revision) == 40 and hub.requests == [(NAME, REVISION)] * 3
    hub.is_up = False
    assert ask() == "CT-" and len(hub.requests) == 3


def test_without_the_reader_or_a_network_ask_names_the_command_and_can_be_tried_again(hub):
    hub.is_up = False
    with pytest.raises(OSError, match="'nobody/tiny'.*Run `spacy-factuality download`.*No route to the hub"):
        ask()
    hub.is_up = True
    assert ask() == "CT-"


@pytest.mark.parametrize("line", ["download", "annotate articles.csv --model base --ask 'it sank' -o out.csv"])
def test_a_command_says_so_on_one_line_and_writes_nothing(command, hub, line):
    hub.is_up = False
    message = command(line, status=1).stderr
    assert "spacy-factuality download" in message and message.count("\n") == 1 and not list(Path().glob("out*"))
