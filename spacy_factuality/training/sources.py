"""The public corpora's files, as assets/corpora.tsv lists them, and their checksums."""

import csv
import hashlib
from pathlib import Path
from typing import NamedTuple

from ..corpora.articles import ARCHIVED, archived

ASSETS = Path("assets")


class Source(NamedTuple):
    """A file or folder. `covers` says what the checksum is taken over: `bytes`, `words`, `folder` or `archive`."""

    file: str
    covers: str
    md5: str
    url: str

    def path(self, folder: Path) -> Path:
        """Where it is, or belongs. A star in its name stands for anything or nothing."""
        return min(folder.glob(self.file), default=folder / self.file.replace("*", ""))

    def matches(self, path: Path) -> bool:
        return path.exists() and checksum(path, self.covers) == self.md5


def read_sources(assets: Path) -> list[Source]:
    table = assets / "corpora.tsv"
    if not table.is_file():
        raise ValueError(f"{table} is missing. Run this in the project's folder, or give --assets.")
    with table.open(encoding="utf-8") as file:
        return [Source(**row) for row in csv.DictReader(file, delimiter="\t")]


def checksum(path: Path, covers: str) -> str:
    """The MD5 of a file, of a treebank's words alone, of a folder's XML and CSV files, or of an archive's articles."""
    if covers == "folder":
        names = sorted(file.as_posix() for file in path.rglob("*") if file.suffix in (".xml", ".csv"))
        content = b"".join(Path(name).read_bytes() for name in names)
    elif covers == "archive":
        content = b"".join(file for pattern in ARCHIVED.values() for file in archived(path, pattern))
    elif covers == "words":
        rows = [line.split(b"\t") for line in path.read_bytes().splitlines()]
        content = b" ".join(row[1] for row in rows if len(row) > 1 and row[0].isdigit())
    else:
        content = path.read_bytes()
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def verify(folder: Path, assets: Path, prefix: str = "") -> None:
    """Raise a ValueError that names every file that is missing or wrong, of those that start with `prefix`."""
    faults = []
    for source in read_sources(assets):
        path = source.path(folder)
        if source.file.startswith(prefix) and not source.matches(path):
            faults.append(f"{source.file} {'has the wrong checksum' if path.exists() else 'is missing'}")
    if faults:
        raise ValueError(
            f"In {folder}, {'; '.join(faults)}. Run `python -m spacy_factuality.training.fetch {folder}` to download."
        )
