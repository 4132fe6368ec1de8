from pathlib import Path

import pytest

from spacy_factuality.training.comparison.configs import system_config
from spacy_factuality.training.comparison.features import Features
from spacy_factuality.training.comparison.splits import read_judged

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def in_project(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture(scope="session")
def english():
    return Features(read_judged(ROOT / "tests/fixtures/dlef-english.xml"))


@pytest.fixture
def tiny(tiny_bert, tmp_path):
    """Overrides that shrink every system."""
    sizes = {"encoder_width": 16, "token_width": 32, "hidden_width": 16, "max_pieces": 100, "lstm_width": 32}
    values = {"encoder": tiny_bert, "revision": None, "word_width": 8, "word_rows": 500, "epochs": 1} | sizes
    return {f"vars.{name}": value for name, value in values.items()} | {"paths.cache": str(tmp_path / "cache")}


@pytest.fixture
def tiny_config(tiny):
    def make(system, setting="english", **variables):
        return system_config(system, setting, tiny | {f"vars.{name}": value for name, value in variables.items()})

    return make
