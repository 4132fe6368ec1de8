"""Sorts the articles on each claim into sides. It names no winner: a hoax often has the majority."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, time

from ..results.labels import FACT_OF
from .copies import find_originals
from .results import Answer, Report

#: The sides, by the mention label that a verdict amounts to. A verdict that only leans leaves the claim open.
SIDES = {"F": "affirms", "U": "leaves open", "CF": "denies"}
CAUTION = "These counts say what was printed, not what is true: a hoax often has the majority."


@dataclass(frozen=True)
class Entry:
    """An article on a claim. `copy_of` is the id of an earlier one on the same side with nearly the same text."""

    report: Report
    answer: Answer
    copy_of: str | None

    @property
    def fact(self) -> str:
        return FACT_OF[self.answer.label]

    @property
    def date(self) -> str:
        moment = self.report.date
        if moment is None:
            return ""
        return moment.date().isoformat() if moment.time() == time() else moment.isoformat(" ", "minutes")

    @property
    def source(self) -> str:
        return " · ".join(filter(None, [self.report.id, *self.report.fields.values()]))


@dataclass(frozen=True)
class Side:
    fact: str
    entries: list[Entry]

    @property
    def name(self) -> str:
        return SIDES[self.fact]

    @property
    def distinct(self) -> int:
        return sum(entry.copy_of is None for entry in self.entries)

    @property
    def leanings(self) -> list[str]:
        """How many of the articles that leave the claim open lean either way."""
        counts = Counter(entry.answer.label for entry in self.entries)
        return [f"{counts[label]:,} leaning {way}" for label, way in (("PS+", "yes"), ("PS-", "no")) if counts[label]]

    @property
    def best(self) -> Entry | None:
        """The article with the highest product of its verdict's score and its quote's weight."""
        return max(self.entries, key=lambda entry: entry.answer.score * entry.answer.weight, default=None)


@dataclass(frozen=True)
class Coverage:
    """`entries` are in date order, the undated last. `silent` counts the articles that are not about the claim."""

    claim: str
    entries: list[Entry]
    silent: int

    @property
    def sides(self) -> list[Side]:
        return [Side(fact, [entry for entry in self.entries if entry.fact == fact]) for fact in SIDES]

    @property
    def reach(self) -> str:
        return f"Articles about this claim: {len(self.entries):,} of {len(self.entries) + self.silent:,}."


def tally(reports: list[Report]) -> list[Coverage]:
    by_claim: defaultdict[str, list[Report]] = defaultdict(list)
    for report in sorted(reports, key=lambda report: report.date or datetime.max):
        for claim in report.answers:
            by_claim[claim].append(report)
    coverages = []
    for claim, asked in by_claim.items():
        answered = [(report, answer) for report in asked if (answer := report.answers[claim])]
        # A reprint that adds a correction has changed sides, and counts on its new one.
        first: dict[tuple[int, str], Report] = {}
        entries = []
        originals = find_originals(report.fingerprints[claim] for report, _ in answered)
        for (report, answer), original in zip(answered, originals, strict=True):
            earliest = first.setdefault((original, FACT_OF[answer.label]), report)
            entries.append(Entry(report, answer, None if earliest is report else earliest.id))
        coverages.append(Coverage(claim, entries, len(asked) - len(answered)))
    return coverages
