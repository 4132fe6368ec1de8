"""Download the public corpora by address, and keep only what has the right checksum."""

import shutil
import tempfile
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urldefrag
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from ..console import plain_errors
from .sources import ASSETS, Source, read_sources

_TIMEOUT_SECONDS = 60


def fetch(folder: Path, assets: Path = ASSETS, prefix: str = "") -> None:
    """Download into FOLDER each file of ASSETS/corpora.tsv that is missing or wrong there, and starts with PREFIX."""
    faults = []
    for source in read_sources(assets):
        target = source.path(folder)
        if not source.file.startswith(prefix) or source.matches(target):
            continue
        print(f"Downloading {source.file}", flush=True)
        try:
            _download(source, target)
        except (OSError, HTTPException, BadZipFile, ValueError) as error:
            faults.append(f"{source.file} from {source.url} ({error})")
    if faults:
        raise ValueError(f"Could not fetch {'; '.join(faults)}. Try again, or put your own copies in {folder}.")
    print(f"Every file in {folder / prefix} has the right checksum.")


def _download(source: Source, target: Path) -> None:
    """An address such as `corpus.zip#inner/folder` names a folder in an archive."""
    address, inner = urldefrag(source.url)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".draft-") as scratch:
        draft = Path(scratch) / "download"
        with urlopen(address, timeout=_TIMEOUT_SECONDS) as response, draft.open("wb") as file:
            shutil.copyfileobj(response, file)
        if inner:
            with ZipFile(draft) as archive:
                archive.extractall(scratch, [name for name in archive.namelist() if name.startswith(f"{inner}/")])
            draft = Path(scratch) / inner
        if not source.matches(draft):
            raise ValueError("wrong checksum")
        if inner:
            shutil.copytree(draft, target, dirs_exist_ok=True)
        else:
            draft.replace(target)


if __name__ == "__main__":
    import typer

    with plain_errors():
        typer.run(fetch)
