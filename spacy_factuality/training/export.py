"""Write a bundled model as an ordinary pipeline."""

from pathlib import Path
from typing import Any

import spacy

from ..console import plain_errors


def export(model: str, output: Path) -> None:
    """Write MODEL, such as base, to the folder OUTPUT, without the claim reader."""
    component: Any = spacy.blank("xx").add_pipe("factuality", config={"model": model, "save_reader": False})
    component.export(output)


if __name__ == "__main__":
    import typer

    with plain_errors():
        typer.run(export)
