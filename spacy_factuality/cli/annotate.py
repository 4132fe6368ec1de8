"""`annotate`: articles in, verdicts out."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..batch.job import Job
from ..console import SOME_BAD, say
from ..corpora.records import located
from ..files.articles import Fields
from ..files.destination import output_format, protect_inputs
from ..files.lines import STDIN, read_lines
from ..files.sources import FOLDER_SUFFIXES, WHOLE_FORMATS, find_sources

#: How many events of an article a page or a terminal shows, unless the user says.
_SHOWN_EVENTS = 5


def annotate(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="INPUT",
            help="Text files, web pages, folders of them, .jsonl, .json, .csv, .xlsx, .parquet or .spacy; - is stdin.",
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The file to write. Default: print.")] = None,
    format: Annotated[
        Literal["jsonl", "csv", "html", "spacy"] | None,
        typer.Option(help="Default: the output's suffix; with no output, a view for reading."),
    ] = None,
    ask: Annotated[
        list[str] | None, typer.Option(metavar="CLAIM", help='A claim to judge, as in "the dam burst". Repeatable.')
    ] = None,
    ask_file: Annotated[Path | None, typer.Option(help="A UTF-8 file of claims, one on each line.")] = None,
    ask_field: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column or key with each article's own summary or claims.")
    ] = None,
    max_events: Annotated[int | None, typer.Option(min=0, help="Events to list for each article, main first.")] = None,
    text_field: Annotated[str, typer.Option(help="The column or key that holds the text.")] = "text",
    id_field: Annotated[str | None, typer.Option(help="The one that names an article. Default: id, if any.")] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Columns to carry through, as in date,outlet.")
    ] = None,
    input_format: Annotated[
        Literal["text", "html", "jsonl", "json", "csv", "xlsx", "parquet", "spacy"] | None,
        typer.Option(help="Default: the input's suffix; text for stdin."),
    ] = None,
    encoding: Annotated[str, typer.Option(help="The input's encoding, such as cp1252 or utf-16.")] = "utf-8",
    lang: Annotated[str, typer.Option(help="The spaCy language code of the texts.")] = "en",
    model: Annotated[str, typer.Option(help="base, small, or a pipeline that you trained.")] = "base",
    reader: Annotated[str | None, typer.Option(help="A claim reader that you trained. Default: the model's.")] = None,
    n_process: Annotated[int, typer.Option(min=1, help="Worker processes.")] = 1,
    resume: Annotated[bool, typer.Option("--resume", help="Continue an interrupted run.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an existing output.")] = False,
) -> None:
    """Say which events each article reports as fact, denies or leaves open."""
    if not inputs and sys.stdin.isatty():
        raise typer.BadParameter("Name a file or a folder, or pipe in some text.", param_hint="INPUT")
    try:
        "text".encode(encoding)
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    output = None if output == STDIN else output
    kind = output_format(output, format, ("jsonl", "csv", "html", "spacy"))
    if output is None and (resume or kind == "spacy"):
        raise ValueError(f"{'--resume' if resume else '--format spacy'} needs a file. Name it with --output.")
    kept = tuple(dict.fromkeys(name.strip() for names in keep or [] for name in names.split(",") if name.strip()))
    fields = Fields(text_field, id_field, kept, ask_field)
    sources, others = find_sources(inputs or [STDIN], input_format)
    if others:
        say(
            f"Warning: only a folder's {', '.join(FOLDER_SUFFIXES)} files are read. Name anything else as an input. "
            f"Passed over {len(others):,}, such as {others[0].as_posix()!r}.",
        )
    if fields != Fields() and sources and all(source.format in WHOLE_FORMATS for source in sources):
        raise ValueError(
            "Plain text or a page has no fields for --text-field, --id-field, --ask-field or --keep. For records, add "
            "--input-format jsonl or csv."
        )
    claims = _claims(ask or [], ask_file)
    if max_events is None and kind not in ("jsonl", "spacy"):
        max_events = 0 if claims or ask_field else None if kind == "csv" else _SHOWN_EVENTS

    from rich.console import Console

    from ..batch.run import Run

    if output:
        read = [source.path for source in sources] + ([ask_file] if ask_file else [])
        _check_output(output, kind, read, resume=resume, overwrite=overwrite)
    console = Console()
    job = Job(model, lang, claims, kept, max_events, kind, ask_field, reader, console.width, console.color_system)
    run = Run(job, n_process)
    try:
        run(sources, fields, encoding, output, resume)
    except KeyboardInterrupt:
        say("Interrupted." + (" Add --resume to the same command to continue." if output else ""))
        raise typer.Exit(130) from None
    for source in sources:
        for warning in source.warnings:
            say(f"Warning: {source.name!r}: {warning}")
    if run.faults:
        raise typer.Exit(SOME_BAD)


def _claims(given: list[str], file: Path | None) -> tuple[str, ...]:
    if file:
        with located(str(file)):
            try:
                lines = [line for line in read_lines(file) if line.strip()]
                "".join(lines).encode()
            except UnicodeError:
                raise ValueError("This is not UTF-8 text. Save it as UTF-8; --encoding is for the articles.") from None
            if not lines:
                raise ValueError("There are no claims in it. Write one on each line.")
        given = [*given, *lines]
    for claim in given:
        if any("\ud800" <= character <= "\udfff" for character in claim):
            raise ValueError(f"The claim {claim.strip()!r} is not in the terminal's encoding. Put it in an --ask-file.")
    return tuple(dict.fromkeys(" ".join(claim.split()) for claim in given))


def _check_output(output: Path, format: str, inputs: list[Path], *, resume: bool, overwrite: bool) -> None:
    from ..batch.journal import journal_path

    journal = journal_path(output, format)
    for path in {output, journal}:
        protect_inputs(path, inputs)
    if journal.exists() and not (resume or overwrite):
        raise ValueError(f"{journal} exists. Add --resume to continue its run, or --overwrite to start again.")
    if journal != output and output.exists() and not overwrite:
        raise ValueError(f"{output} exists, and is complete. Add --overwrite to replace it, or name another file.")
