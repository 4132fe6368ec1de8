"""`summarize`: how each asked claim fares across the articles."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..console import SOME_BAD, replacing, say
from ..coverage.results import read_reports, with_dates
from ..coverage.tally import tally
from ..files.destination import output_format, print_all, protect_inputs, write_text
from ..files.lines import STDIN


def summarize(
    results: Annotated[Path, typer.Argument(metavar="RESULTS", help="The JSON Lines of annotate --ask; - is stdin.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The table or page to write.")] = None,
    format: Annotated[
        Literal["csv", "html"] | None,
        typer.Option(help="Default: the output's suffix; with no output, a view for reading."),
    ] = None,
    date_field: Annotated[
        str | None, typer.Option(help="The kept field that dates an article. Default: date, if any.")
    ] = None,
    date_format: Annotated[str | None, typer.Option(help="How the dates are written, as in %d/%m/%Y.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an existing output.")] = False,
) -> None:
    """Count the articles that affirm each claim, leave it open and deny it, and put them in date order."""
    from rich.console import Console

    from ..views.coverage import coverage_page
    from ..views.coverage_table import coverage_csv, show_coverage

    output = None if output == STDIN else output
    kind = output_format(output, format, ("csv", "html"))
    if output:
        protect_inputs(output, [results])
        if output.exists() and not overwrite:
            raise ValueError(f"{output} exists. Add --overwrite to replace it, or name another file.")
    reports, faults = read_reports(results)
    reports, bad_dates = with_dates(reports, date_field, date_format)
    coverages = tally(reports)

    pieces = coverage_csv(coverages) if kind == "csv" else coverage_page(coverages)
    if output:
        with replacing(output) as draft:
            write_text(draft, pieces, kind)
    if output or kind == "view":
        sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
        show_coverage(Console(), coverages, articles=not output)
    else:
        print_all(pieces, kind)
    for message in [*(f"Skipped {fault}" for fault in faults), *(f"Undated {fault}" for fault in bad_dates)]:
        say(message)
    if output:
        say(f"Wrote {output}.")
    if faults or bad_dates:
        raise typer.Exit(SOME_BAD)
