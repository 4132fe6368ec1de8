"""Files, folders and standard input, as one stream of articles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .articles import Article, Fault, Fields, make_article
from .lines import STDIN, Row, name_of, read_lines, read_objects
from .tables import read_table

TEXT_SUFFIXES = (".txt", ".text", ".md")
_FORMAT_OF = dict.fromkeys(("", *TEXT_SUFFIXES), "text") | {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".spacy": "spacy",
}


@dataclass(frozen=True)
class Source:
    """A file to read. `id` is that of a text file's article, or what stands before the number of a record."""

    path: Path
    format: str
    id: str


def find_sources(inputs: list[Path], format: str | None) -> tuple[list[Source], list[Path]]:
    """The files to read, and those in folders that are not text files."""
    sources, others = [], []
    for path in inputs:
        if path != STDIN and not path.exists():
            raise ValueError(f"There is no file or folder {path}. Results go to the file that --output names.")
        if path != STDIN and path.is_dir():
            for file in sorted(path.rglob("*")):
                inner = file.relative_to(path)
                if file.is_dir() or any(part.startswith(".") for part in inner.parts):
                    continue
                if file.suffix.lower() in TEXT_SUFFIXES:
                    sources.append(Source(file, "text", (inner if len(inputs) == 1 else file).as_posix()))
                else:
                    others.append(file)
            continue
        kind = format or _FORMAT_OF.get(path.suffix.lower())
        if kind is None:
            raise ValueError(
                f"{path}: The suffix {path.suffix} is none of {', '.join(filter(None, _FORMAT_OF))}. Save the file "
                "as one of these (a spreadsheet as CSV UTF-8), or say what it holds with --input-format."
            )
        if len(inputs) > 1:
            sources.append(Source(path, kind, path.as_posix() + ("" if kind == "text" else ":")))
        else:
            sources.append(Source(path, kind, path.name if kind == "text" else ""))
    return sources, others


def read_articles(sources: list[Source], fields: Fields, encoding: str) -> Iterator[Article | Fault]:
    """A record without an id is numbered from 1. A file that cannot be read is one fault."""
    for source in sources:
        try:
            if source.format == "text":
                yield _read_text(source, encoding)
            else:
                yield from _read_records(source, fields, encoding)
        except (ValueError, OSError) as error:
            yield Fault(name_of(source.path), f"{error.strerror}." if isinstance(error, OSError) else str(error))


def _read_text(source: Source, encoding: str) -> Article:
    text = "".join(read_lines(source.path, encoding))
    if re.match(r'\s*\{\s*"[^"\n]*"\s*:', text):
        raise ValueError("This is JSON, not an article. Add --input-format jsonl.")
    return make_article(name_of(source.path), {"text": text}, Fields(), source.id)


def _read_records(source: Source, fields: Fields, encoding: str) -> Iterator[Article | Fault]:
    name = name_of(source.path)
    if source.format == "spacy":
        rows: Iterator[Row | Fault] = _read_docs(source.path, fields)
    elif source.format == "csv":
        rows = read_table(name, read_lines(source.path, encoding), fields)
    else:
        rows = read_objects(name, read_lines(source.path, encoding))
    for number, row in enumerate(rows, 1):
        if isinstance(row, Fault):
            yield row
            continue
        place, values = row
        doc: Doc | None = values.pop("") if source.format == "spacy" else None
        try:
            article = make_article(place, values, fields, f"{source.id}{number}")
        except ValueError as error:
            yield Fault(place, str(error))
        else:
            yield article if doc is None else replace(article, doc=DocBin(docs=[doc], store_user_data=True).to_bytes())


def _read_docs(path: Path, fields: Fields) -> Iterator[Row]:
    """A Doc's fields are its user data and the stored values of its extensions. The Doc itself has the empty name."""
    if path == STDIN:
        raise ValueError("A .spacy file cannot be piped. Give its path.")
    try:
        docs = DocBin().from_disk(path)
    except (ValueError, KeyError, TypeError):
        raise ValueError("This is not a DocBin, or it is cut short. Write it again with DocBin.to_disk.") from None
    for number, doc in enumerate(docs.get_docs(Vocab()), 1):
        values = {key: value for key, value in doc.user_data.items() if isinstance(key, str)}
        for key, value in doc.user_data.items():
            if isinstance(key, tuple) and key[0] == "._." and key[2:] == (None, None):
                values[key[1]] = value
        yield f"{path}, document {number}", values | {fields.text: doc.text, "": doc}
