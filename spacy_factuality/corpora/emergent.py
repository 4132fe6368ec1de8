"""Emergent (Ferreira and Vlachos): claims that journalists wrote, and headlines that take a stance on them."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from .fnc1 import read_bodies
from .records import Record

_VERDICTS = {"for": "CT+", "against": "CT-", "observing": ["PS+", "Uu"]}


def read_headlines(folder: Path, claim_ids: Path) -> Iterator[Record]:
    """A record a headline, for the listed claims: those of no story in FNC-1's dev or test split."""
    wanted = set(claim_ids.read_text(encoding="utf-8").split())
    for number, row in enumerate(_rows(folder / "url-versions-2015-06-14-clean.csv")):
        if row["claimId"] in wanted and row["articleHeadline"].strip():
            event = {"description": row["claimHeadline"], "verdict": _VERDICTS[row["articleHeadlineStance"]]}
            yield {"id": f"{row['claimId']}:{number}", "lang": "en", "text": row["articleHeadline"], "events": [event]}


def read_test_claims(folder: Path, fnc1: Path) -> Iterator[Record]:
    """FNC-1's test articles, each joined to a claim through the headlines that are for or against it. Where those
    lead to several verdicts, the commonest counts."""
    rows = _rows(folder / "url-versions-2015-06-14-clean.csv")
    headlines = {_key(row["articleHeadline"]): row for row in rows if row["articleHeadlineStance"] != "observing"}
    votes: dict[tuple[str, str], list[str]] = defaultdict(list)
    for pair in _rows(folder / "competition_test_stances.csv"):
        if pair["Stance"] != "unrelated" and (row := headlines.get(_key(pair["Headline"]))):
            affirms = (pair["Stance"] == "agree") == (row["articleHeadlineStance"] == "for")
            verdict = "PS+" if pair["Stance"] == "discuss" else "CT+" if affirms else "CT-"
            votes[pair["Body ID"], row["claimHeadline"]].append(verdict)
    bodies = read_bodies(fnc1 / "competition_test_bodies.csv")
    for (body, claim), verdicts in votes.items():
        event = {"description": claim, "verdict": max(verdicts, key=verdicts.count)}
        yield {"id": body, "lang": "en", "text": bodies[body], "events": [event]}


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _key(headline: str) -> str:
    """The two files differ in punctuation, and in all that is not ASCII."""
    return re.sub(r"[^a-z0-9]", "", headline.lower())
