"""Reads what `annotate` wrote, and keeps of each article what a summary needs."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ..corpora.records import located
from ..files.articles import Fault, find_name, listed
from ..files.lines import name_of, read_lines, read_objects
from ..files.spreadsheet import as_text
from ..migrations import RECORD
from ..results.labels import VERDICT_LABELS
from .copies import Fingerprint, hash_runs
from .dates import read_date
from .passages import passages


class Answer(NamedTuple):
    """An article's verdict on a claim, with its heaviest evidence."""

    label: str
    score: float
    quote: str
    weight: float


@dataclass(frozen=True)
class Report:
    """One article. Its answer to a claim is None where it is not about that claim."""

    place: str
    id: str
    fields: dict[str, str]
    answers: dict[str, Answer | None]
    fingerprints: dict[str, Fingerprint]
    date: datetime | None = None


def read_reports(path: Path) -> tuple[list[Report], list[Fault]]:
    reports: list[Report] = []
    faults: list[Fault] = []
    with located(name_of(path)):
        for row in read_objects(name_of(path), read_lines(path)):
            if isinstance(row, Fault):
                faults.append(row)
                continue
            try:
                reports.append(_report(*row, default_id=str(len(reports) + len(faults) + 1)))
            except (KeyError, TypeError, AttributeError, UnicodeError):
                faults.append(Fault(row[0], "This is not a result of annotate."))
            except ValueError as error:
                faults.append(Fault(row[0], str(error)))
    if not any(report.answers for report in reports):
        cause = faults[0] if faults and not reports else f"{name_of(path)}: It has no asked claims."
        raise ValueError(f'{cause} Make the file with: annotate INPUT --ask "a claim" --output results.jsonl')
    return _told_apart(reports), faults


def _told_apart(reports: list[Report]) -> list[Report]:
    """Articles that share an id get their line after it, so that a reprint names one original."""
    counts = Counter(report.id for report in reports)
    return [
        replace(report, id=f"{report.id} ({report.place.rpartition(', ')[2]})") if counts[report.id] > 1 else report
        for report in reports
    ]


def with_dates(reports: list[Report], field: str | None, format: str | None) -> tuple[list[Report], list[Fault]]:
    """Without `field`, one called "date" serves if it is there. An article with a bad date stays, undated."""
    names = dict.fromkeys(name for report in reports for name in report.fields)
    name = find_name(field or "date", names)
    if name is None:
        if field or format:
            raise ValueError(
                f"The results have no field {field or 'date'!r}; their kept fields are: {listed(names)}. Name one with "
                f"--date-field, or run annotate again with --keep {field or 'date'}."
            )
        return reports, []
    dated, faults = [], []
    for report in reports:
        others = dict(report.fields)
        text, date = others.pop(name, "").strip(), None
        try:
            date = read_date(text, format) if text else None
        except ValueError as error:
            faults.append(Fault(report.place, str(error)))
        dated.append(replace(report, fields=others, date=date))
    if faults and not any(report.date for report in dated):
        raise ValueError(str(faults[0]))
    return dated, faults


def _report(place: str, record: dict[str, Any], default_id: str) -> Report:
    record = RECORD.upgraded(record)
    id = as_text(record.get("id", default_id))
    fields = {name: as_text(value) for name, value in record.get("fields", {}).items()}
    verdicts = {asked["claim"].strip(): asked["verdict"] for asked in record["asked"]}
    answers = {claim: _answer(verdict) for claim, verdict in verdicts.items()}
    json.dumps([id, fields, answers], ensure_ascii=False).encode()  # Raises on bytes that did not decode.
    return Report(place, id, fields, answers, _fingerprints(record["text"], verdicts) if any(answers.values()) else {})


def _fingerprints(text: str, verdicts: dict[str, Any]) -> dict[str, Fingerprint]:
    whole = hash_runs(text)
    return {
        claim: Fingerprint(whole, [hash_runs(passage) for passage in passages(text, claim, verdict)] or [whole])
        for claim, verdict in verdicts.items()
        if verdict
    }


def _answer(verdict: dict[str, Any] | None) -> Answer | None:
    if verdict is None:
        return None
    if verdict["label"] not in VERDICT_LABELS:
        raise ValueError(f"{verdict['label']!r} is not a verdict. Change it to one of {', '.join(VERDICT_LABELS)}.")
    best: dict[str, Any] = next(iter(verdict["evidence"]), {"text": "", "weight": 0})
    return Answer(verdict["label"], float(verdict["score"]), " ".join(best["text"].split()), float(best["weight"]))
