"""The real articles that assets/claims was written on. Each reader gives a text under the name that the claims use."""

import re
import tarfile
from collections.abc import Iterator
from hashlib import md5
from pathlib import Path, PurePosixPath

from defusedxml.ElementTree import fromstring

from .ecbplus import read_ecbplus
from .fact import read_fact
from .fnc1 import read_fnc1

Named = Iterator[tuple[str, str]]

#: Where the articles lie in the corpora that come as archives.
ARCHIVED = {"polnear": "train/text/*.txt", "cec": "CEC/*/*.xml"}


def read_articles(corpora: Path, stories: Path) -> dict[str, str]:
    """Training articles only, by names such as `fnc1:train-001:9`."""
    sources = {
        "fnc1": ((r["id"], r["text"]) for r in read_fnc1(corpora / "fnc1", stories, "train")),
        "ecb": ((r["id"], r["text"]) for r in read_ecbplus(corpora / "ecbplus", "train")),
        "fact": ((r["id"], r["text"]) for r in read_fact(corpora / "fact/trainFACT2019.xml")),
        "polnear": _polnear(corpora / "polnear/polnear.tar.gz"),
        "news_es": _news_es(corpora / "news_es"),
        "cec": _cec(corpora / "cec/cec.tar.gz"),
    }
    return {f"{corpus}:{name}": text for corpus, articles in sources.items() for name, text in articles}


def archived(archive: Path, pattern: str) -> list[bytes]:
    """The files of a tar archive whose paths end like `pattern`, in an order that their contents decide."""
    with tarfile.open(archive) as tar:
        files = (tar.extractfile(member) for member in tar if PurePosixPath(member.name).match(pattern))
        return sorted(file.read() for file in files if file)


def _name(content: bytes) -> str:
    """File names quote headlines, so a file goes by its checksum."""
    return md5(content, usedforsecurity=False).hexdigest()[:8]


def _polnear(archive: Path) -> Named:
    for content in archived(archive, ARCHIVED["polnear"]):
        yield _name(content), content.decode()


def _news_es(folder: Path) -> Named:
    from openpyxl import load_workbook

    for split in ("train", "development"):
        header, *rows = load_workbook(folder / f"{split}.xlsx").worksheets[0].values
        for number, row in enumerate(rows, 1):
            yield f"{split}-{number}", str(row[header.index("Text")])


def _cec(archive: Path) -> Named:
    for content in archived(archive, ARCHIVED["cec"]):
        parts = (part for part in fromstring(content).iter() if part.tag in ("Title", "Paragraph"))
        yield _name(content), "\n".join(re.sub(r"\s+", "", "".join(part.itertext())) for part in parts)
