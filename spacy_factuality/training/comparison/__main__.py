"""python -m spacy_factuality.training.comparison config|folds|seeds"""

from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import parse_config_overrides, setup_gpu
from thinc.api import Config

from ...console import plain_errors, replacing
from ...corpora.records import Record
from .configs import PAPERS, system_config
from .runs import compare
from .splits import Run, cross_validation, first_sentences, read_judged, repeated
from .table import results_table

app = typer.Typer(
    help="The ULGN paper's systems. Further options, such as --vars.layers 3, override the config.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
_OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}

Systems = Annotated[str, typer.Option(help="Names of files in CONFIGS/systems, with commas between them.")]
Setting = Annotated[str, typer.Option(help="The name of a file in CONFIGS/settings.")]


@app.command(context_settings=_OVERRIDES)
def config(
    context: typer.Context, output: Path, system: str = "ulgn", setting: Setting = "english", configs: Path = PAPERS
) -> None:
    """Write a system's whole config, for `spacy train`."""
    with plain_errors(), replacing(output) as draft:
        system_config(system, setting, parse_config_overrides(context.args), configs).to_disk(draft, interpolate=False)


@app.command(context_settings=_OVERRIDES)
def folds(
    context: typer.Context,
    corpus: Path,
    output: Path,
    systems: Systems = "ulgn",
    setting: Setting = "english",
    folds: int = 10,
    configs: Path = PAPERS,
    gpu_id: int = -1,
) -> None:
    """Cross-validate on one file, such as DLEF's. Run it again to resume."""
    with plain_errors():
        chosen, records = _configs(context, systems, setting, configs), read_judged(corpus)
        _report(chosen, records, cross_validation(records, folds), output, gpu_id)


@app.command(context_settings=_OVERRIDES)
def seeds(
    context: typer.Context,
    train: Path,
    dev: Path,
    test: Path,
    output: Path,
    systems: Systems = "ulgn",
    setting: Setting = "frozen",
    seeds: Annotated[int, typer.Option(min=1)] = 3,
    sentences: Annotated[int | None, typer.Option(min=1, help="Read only so many sentences of each text.")] = None,
    configs: Path = PAPERS,
    gpu_id: int = -1,
) -> None:
    """Train with several seeds on fixed splits. Run it again to resume."""
    with plain_errors():
        chosen, parts = _configs(context, systems, setting, configs), [read_judged(path) for path in (train, dev, test)]
        records = [first_sentences(record, sentences) if sentences else record for part in parts for record in part]
        _report(chosen, records, repeated([len(part) for part in parts], seeds), output, gpu_id)


def _configs(context: typer.Context, systems: str, setting: str, folder: Path) -> dict[str, Config]:
    overrides = parse_config_overrides(context.args)
    return {system: system_config(system, setting, overrides, folder) for system in systems.split(",")}


def _report(systems: dict[str, Config], records: list[Record], runs: list[Run], output: Path, gpu_id: int) -> None:
    setup_gpu(gpu_id, silent=True)
    table = results_table(compare(systems, records, runs, output))
    with replacing(output / "results.md") as draft:
        draft.write_text(table + "\n", encoding="utf-8")
    print(f"\n{table}")


if __name__ == "__main__":
    app()
