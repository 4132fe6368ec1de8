"""InferES (Kovatchev and Taulé): Spanish entailment pairs, many of them with negation."""

import csv
from collections.abc import Iterator
from pathlib import Path

from .records import Record

#: An entailed future or possibility is PS+ under our labels, and the corpus does not tell those apart.
_ANSWERS: dict[str, Record] = {
    "ent": {"verdict": ["CT+", "PS+"]},
    "cnt": {"verdict": ["CT-", "PS-"]},
    "neutral": {"absent": True},
}


def read_inferes(path: Path) -> Iterator[Record]:
    """A record a pair."""
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            event = {"description": row["Hypothesis"]} | _ANSWERS[row["Label"]]
            yield {"id": row["ID"], "lang": "es", "text": row["Premise"], "events": [event]}
