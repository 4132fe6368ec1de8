"""`evaluate`: a model and labelled data in, scores and confusion matrices out."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from ..corpora.formats import READERS
from ..text.languages import blank

#: The heading for the figures whose keys start with each prefix.
_SECTIONS = {
    "mention_found_": "Finding mentions",
    "mention_": "Labels of given mentions",
    "verdict_": "Verdict on the main event",
    "ask_": "Verdicts on described events",
    "link_": "Linking mentions",
}
_NAMES = {"p": "precision", "r": "recall", "f": "F1", "pearson": "Pearson r"}
_NOT_PERCENT = ("pearson", "calibration_error")


def evaluate(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="base, small, or a pipeline's folder or package.")],
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A .spacy file, or any file that convert reads.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object in place of the tables.")] = False,
    ask: Annotated[
        bool | None,
        typer.Option("--ask/--no-ask", help="Score described events. Default: if the model holds a claim reader."),
    ] = None,
    format: Annotated[str | None, typer.Option(help=f"One of {', '.join(READERS)}. Default: detected.")] = None,
    lang: Annotated[str | None, typer.Option(help="A spaCy language code. Default: from the file.")] = None,
    attr: Annotated[str, typer.Option(help="The span group that holds the gold.")] = "factuality",
) -> None:
    """Score a model on labelled data, with a confusion matrix for mentions and for verdicts."""
    from ..training import evaluation
    from ..training.reader import read_gold

    if not data.is_file():
        raise ValueError(f"There is no file {data}. Give a .spacy file, or a labelled file that convert reads.")
    nlp = evaluation.load_pipeline(model)
    golds = list(read_gold(data, blank(lang or nlp.lang or "xx"), attr, format=format, lang=lang))
    figures = evaluation.evaluate(nlp, golds, ask=ask, attr=attr)
    if as_json:
        typer.echo(json.dumps(figures, indent=2))
        return
    console = Console(highlight=False)
    for prefix, heading in _SECTIONS.items():
        own = {key.removeprefix(prefix): figures.pop(key) for key in list(figures) if key.startswith(prefix)}
        if own:
            console.print(heading, style="bold")
            console.print(_summary(own), "")
        if "confusion" in own:
            console.print(_matrix(own["confusion"], own["per_type"]), "")


def _summary(figures: dict[str, Any]) -> Table:
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    table.add_column()
    table.add_column(justify="right")
    for key, value in figures.items():
        if not isinstance(value, dict):
            name = " ".join(_NAMES.get(word, word) for word in key.split("_"))
            table.add_row(name, f"{value:.3f}" if key in _NOT_PERCENT else f"{value * 100:.1f}")
    return table


def _matrix(confusion: dict[str, dict[str, int]], per_type: dict[str, dict[str, float]]) -> Table:
    """A row for each label that the gold has: how often each label was predicted for it, and its own scores."""
    table = Table("gold \\ predicted", box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
    for column in [*next(iter(confusion.values())), "precision", "recall", "F1"]:
        table.add_column(column, justify="right")
    for label, counts in confusion.items():
        if any(counts.values()):
            table.add_row(label, *map(str, counts.values()), *(f"{per_type[label][key] * 100:.1f}" for key in "prf"))
    return table
