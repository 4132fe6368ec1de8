"""`convert`: labelled files in, spaCy's training data out."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import DocBin

from ..console import replacing, safe_line
from ..corpora.formats import READERS, read_records
from ..corpora.gold import record_to_doc
from ..corpora.records import Record, as_set, located
from ..files.destination import print_all


def convert(
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="One or more labelled files.")],
    output: Annotated[Path, typer.Argument(metavar="OUTPUT", help="The .spacy file to write.")],
    format: Annotated[str | None, typer.Option(help=f"One of {', '.join(READERS)}. Default: detected.")] = None,
    lang: Annotated[str | None, typer.Option(help="A spaCy language code. Default: from the file.")] = None,
    attr: Annotated[str, typer.Option(help="The span group that holds the gold.")] = "factuality",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an existing output.")] = False,
) -> None:
    """Convert FACT, DLEF, MAVEN-FACT, JSON Lines or inline text to training data."""
    if output.suffix != ".spacy" or output.is_dir():
        raise ValueError(f"The last argument is the file to write, and must end in .spacy, but it is {output}.")
    if output.exists() and any(output.samefile(path) for path in inputs):
        raise ValueError(f"{output} is also an input. Write to another file.")
    if output.exists() and not overwrite:
        raise ValueError(f"{output} exists. Add --overwrite to replace it, or name another file.")
    docs = DocBin(attrs=["ORTH"])
    for path in inputs:
        records = list(read_records(path, format, lang))
        for record in records:
            with located(f"{path}, record {record['id']}"):
                docs.add(record_to_doc(record, attr=attr))
        _print(f"{path}: {_counts(records)}")
    with replacing(output) as draft:
        docs.to_disk(draft)
    _print(f"Wrote {_number(len(docs), 'document')} to {output}")


def _print(message: str) -> None:
    print_all([safe_line(message) + "\n"], "view")


def _counts(records: list[Record]) -> str:
    languages = [record.get("lang", "xx") for record in records]
    mentions = [span.get("label") for record in records for span in record.get("spans", [])]
    verdicts = [event["verdict"] for record in records for event in record.get("events", []) if event.get("verdict")]
    return ", ".join([_tally(languages, "document"), _tally(mentions, "mention"), _tally(verdicts, "verdict")])


def _tally(values: list, noun: str) -> str:
    counts = Counter("|".join(as_set(value)) or "no label" for value in values)
    details = ", ".join(f"{name} {count:,}" for name, count in counts.most_common())
    return _number(len(values), noun) + (f" ({details})" if details else "")


def _number(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
