"""MegaVeridicality 2.1 (White and Rawlins): whether the event under a verb such as "failed to" happened."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from zipfile import ZipFile

from .records import Record

_TABLE = "mega-veridicality-v2.1/mega-veridicality-v2.1.tsv"
_ANSWERS = {"yes": 1, "maybe": 0, "no": -1}
_ACCEPTABLE = 4  # on a scale from 1 to 7
_EMBEDDED = re.compile(r"\b(happened|happen|do|have)(?: a particular thing)?\.$")


def read_megaveridicality(path: Path) -> Iterator[Record]:
    """A record for each sentence that native speakers found acceptable, from the corpus's zip file."""
    with ZipFile(path) as archive:
        lines = archive.read(_TABLE).decode("utf-8").splitlines()
    judgements: dict[str, list[Record]] = {}
    for row in csv.DictReader(lines, delimiter="\t"):
        if row["conditional"] == "False" and row["nativeenglish"] == "True" and row["veridicality"]:
            judgements.setdefault(row["sentence"].replace("\\", "").rstrip(".") + ".", []).append(row)
    for number, (text, rows) in enumerate(judgements.items(), 1):
        event = _EMBEDDED.search(text)
        if event and mean(float(row["acceptability"]) for row in rows if row["acceptability"]) >= _ACCEPTABLE:
            score = mean(_ANSWERS[row["veridicality"]] for row in rows)
            reported = rows[0]["polarity"] == "positive" and rows[0]["frame"].endswith("that S")
            span = {"start": event.start(1), "end": event.end(1), "label": _label(score, reported), "type": "verb"}
            record = {"id": f"megaveridicality:{number}", "lang": "en", "text": text, "spans": [span]}
            yield record | {"unlabelled": True, "sentences": [{"start": 0, "end": len(text)}]}


def _label(score: float, reported: bool) -> str | list[str]:
    """Judges answer "maybe" to "said that" and "denied that", which are F and CF here: so a report is never U alone."""
    leaning = "F" if score >= 0 else "CF"
    if abs(score) >= 0.7:
        return leaning
    return [leaning, "U"] if reported or abs(score) >= 0.3 else "U"
