"""One way in for every format that users bring."""

from collections.abc import Callable, Iterator
from pathlib import Path

from .dlef import read_dlef
from .fact import read_fact
from .inline import read_inline
from .jsonl import json_lines, read_jsonl
from .markup import parse_xml
from .maven import read_maven
from .records import Record, check_record, located

READERS: dict[str, Callable[[Path, str | None], Iterator[Record]]] = {
    "fact": read_fact,
    "dlef": read_dlef,
    "maven": read_maven,
    "jsonl": read_jsonl,
    "inline": read_inline,
}


def read_records(path: Path | str, format: str | None = None, lang: str | None = None) -> Iterator[Record]:
    """The checked gold records of a file. `format` and `lang` override what the file itself suggests."""
    path = Path(path)
    format = format or detect_format(path)
    if format not in READERS:
        raise ValueError(f"{format!r} is not a format. Use one of {', '.join(READERS)}.")
    empty = True
    for record in READERS[format](path, lang):
        with located(f"{path}, record {record['id']}"):
            checked = check_record(record)
        empty = False
        yield checked
    if empty:
        raise ValueError(f"{path}: found no records when reading it as {format}. Check the file, or give --format.")


def detect_format(path: Path) -> str:
    """The name of a file's format, from its content. Only the inline format goes by its suffix, `.txt`."""
    with path.open("rb") as file:
        opening = file.read(4096).removeprefix(b"\xef\xbb\xbf").lstrip()
    suffix = path.suffix.lower()
    if suffix == ".txt" and not opening.startswith((b'{"', b"<?xml")):
        return "inline"
    if opening.startswith(b"<") or suffix == ".xml":
        tags = {element.tag for element in parse_xml(path).iter()}
        if tags & {"sentence", "text"}:
            return "dlef" if "sentence" in tags else "fact"
        raise ValueError(f"{path}: this XML has neither FACT's <text> nor DLEF's <sentence> elements.")
    if opening.startswith(b"{") or suffix in (".jsonl", ".json"):
        _, first = next(json_lines(path), (0, None))
        return "maven" if isinstance(first, dict) and "tokens" in first and "text" not in first else "jsonl"
    raise ValueError(f"{path}: cannot tell its format. Give --format, one of {', '.join(READERS)}.")
