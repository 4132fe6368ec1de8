import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_factuality.cli import app


@pytest.fixture
def command(tiny_model, tmp_path, monkeypatch):
    """Runs a command line in a folder that holds articles.csv. `annotate` gets the tiny model."""
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "articles.csv", tmp_path)
    monkeypatch.chdir(tmp_path)

    def run(line, status=0, input=None):
        name, *arguments = shlex.split(line)
        model = ["--model", tiny_model] if name == "annotate" else []
        result = CliRunner().invoke(app, [name, *model, *arguments], input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
