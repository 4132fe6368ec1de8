"""The files to read, and the format of each."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .lines import STDIN

_SUFFIXES = {
    "text": (".txt", ".text", ".md"),
    "html": (".html", ".htm"),
    "jsonl": (".jsonl", ".ndjson"),
    "json": (".json",),
    "csv": (".csv", ".tsv"),
    "xlsx": (".xlsx",),
    "parquet": (".parquet",),
    "spacy": (".spacy",),
}
_FORMAT_OF = {suffix: format for format, suffixes in _SUFFIXES.items() for suffix in suffixes}
#: The formats of which a file is one article, and those that cannot be read as a stream.
WHOLE_FORMATS, _PACKED_FORMATS = ("text", "html"), ("xlsx", "parquet", "spacy")
FOLDER_SUFFIXES = (*_SUFFIXES["text"], *_SUFFIXES["html"])


@dataclass(frozen=True)
class Source:
    """A file to read. `id` is that of a whole file's article, or what stands before the number of a record."""

    path: Path
    format: str
    id: str
    #: Whether the user named the format.
    stated: bool = False
    #: What the last reading found to tell, apart from bad records.
    warnings: list[str] = field(default_factory=list, compare=False)

    @property
    def name(self) -> str:
        return "standard input" if self.path == STDIN else self.path.as_posix()


def find_sources(inputs: list[Path], format: str | None) -> tuple[list[Source], list[Path]]:
    """The files to read, and what is passed over in folders."""
    sources, others = [], []
    for path in inputs:
        if path != STDIN and not path.exists():
            raise ValueError(f"There is no file or folder {path}. Results go to the file that --output names.")
        if path != STDIN and path.is_dir():
            for file in sorted(_walk(path)):
                if _suffix(file) in FOLDER_SUFFIXES:
                    kind, name = _FORMAT_OF[_suffix(file)], file.relative_to(path) if len(inputs) == 1 else file
                    sources.append(Source(file, kind, name.as_posix(), format == kind))
                else:
                    others.append(file)
            continue
        kind = format or _format_of(path)
        if kind in _PACKED_FORMATS and path == STDIN:
            raise ValueError(f"A .{kind} file cannot be piped. Give its path.")
        if len(inputs) > 1:
            id = path.as_posix() + ("" if kind in WHOLE_FORMATS else ":")
        else:
            id = path.name if kind in WHOLE_FORMATS else ""
        sources.append(Source(path, kind, id, format is not None))
    return sources, others


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _format_of(path: Path) -> str:
    suffix = _suffix(path)
    if suffix and suffix not in _FORMAT_OF:
        raise ValueError(
            f"{path}: The suffix {suffix} is none of {', '.join(_FORMAT_OF)}. Save the file as one of these, or say "
            "what it holds with --input-format."
        )
    kind = _FORMAT_OF.get(suffix, "text")
    if kind in _PACKED_FORMATS and path.suffix.lower() == ".gz":
        raise ValueError(f"{path}: Unpack it first. If it is a {suffix} file already, add --input-format {kind}.")
    return kind


def _walk(root: Path) -> Iterator[Path]:
    """The visible files, and the folders that are not entered. A folder is read once, by its own path if it has one."""

    def fail(error: OSError) -> None:
        raise error

    tops, seen, above = [root], set(), root.resolve().parents
    for top in tops:
        for name, folders, files in os.walk(top, onerror=fail):
            folder, inner = Path(name), sorted(child for child in folders if not child.startswith("."))
            folders.clear()
            if (real := folder.resolve()) in seen:
                continue
            seen.add(real)
            yield from (folder / file for file in files if not file.startswith("."))
            # A browser saves the frames and adverts of a page beside it.
            parts = {f"{Path(file).stem}_files" for file in files if _suffix(Path(file)) in _SUFFIXES["html"]}
            for child in inner:
                if child in parts or (folder / child).resolve() in above:
                    yield folder / child
                elif (folder / child).is_symlink():
                    tops.append(folder / child)
                else:
                    folders.append(child)
