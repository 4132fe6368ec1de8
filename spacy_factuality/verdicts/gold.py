"""From gold records to what the linker, the ranker and the judge learn from.

Graphs are built for the events that the model itself finds, as in prediction, and take their gold through the gold
mentions that they overlap.
"""

import random
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..corpora.records import Record, allowed_row, as_set, bounds_of
from ..events.linking import BLOCK, Linking, link_mentions
from ..events.pairs import PAIR, pair_features
from ..events.salience import CANDIDATE
from ..events.tagged_text import RUMOUR, TaggedText
from ..events.words import word_facts
from ..results.labels import VERDICT_LABELS
from .graphs import concatenate, stack_padded
from .network import VerdictGold, VerdictNetwork
from .nodes import build_graphs
from .scopes import Scope, scopes

#: How many events without a gold verdict are taught a text, with the label of their mention as the verdict. Without
#: them a model learns that one "hoax" makes every event in an article CT-.
_SIDE_EVENTS = 2


class _Taught(NamedTuple):
    """The verdicts that the gold allows for a group of mentions, and the id of its gold event."""

    allowed: list[bool]
    event: Any = None


def _is_negated(event: Record) -> bool:
    """Whether the description's own marks negate it. Its verdict is then on the claim, and not on the event."""
    spans = event.get("spans", [])
    lead: Record = next((span for span in spans if span.get("main")), spans[0] if len(spans) == 1 else {})
    return bool(lead.get("label")) and set(as_set(lead["label"])) <= {"CF", "CT-", "PS-"}


class GoldBuilder:
    """Collects the gold of a batch, a text at a time."""

    def __init__(self, network: VerdictNetwork, *, link: bool, max_sentences: int | None) -> None:
        self.network, self.link, self.max_sentences = network, link, max_sentences
        self.parts: dict[str, list[Any]] = defaultdict(list)
        self.tokens = self.sentences = self.mentions = 0

    def add(self, text: TaggedText, record: Record) -> None:
        if len(text.sentences):
            self.text, self.record = text, record
            self._add_text()
        self.tokens += len(text.vectors)
        self.sentences += len(text.sentences)
        self.mentions += len(text.mentions)

    def finish(self) -> VerdictGold:
        def joined(name: str, *shape: int, kind: type = np.float32) -> np.ndarray:
            return np.concatenate([np.zeros((0, *shape), kind), *self.parts[name]]).astype(kind)

        graphs = self.parts["graphs"]
        return VerdictGold(
            pairs=joined("pairs", len(PAIR)),
            linked=joined("linked"),
            candidates=joined("candidates", len(CANDIDATE)),
            owners=joined("owners", kind=int),
            is_main=joined("is_main", kind=bool),
            sentences=joined("sentences", 2, kind=int),
            mentions=joined("mentions", 2, kind=int),
            graphs=concatenate(graphs) if graphs else None,
            allowed=joined("allowed", len(VERDICT_LABELS), kind=bool),
            bearing=stack_padded(self.parts["bearing"], np.nan) if graphs else joined("bearing", 0),
        )

    def _keep(self, **arrays: Any) -> None:
        for name, array in arrays.items():
            self.parts[name].append(array)

    def _add_text(self) -> None:
        text, record = self.text, self.record
        spans = record.get("spans", [])
        bounds = text.layout.to_tokens(bounds_of(spans))
        overlaps = (text.mentions[:, :1] < bounds[:, 1]) & (bounds[:, 0] < text.mentions[:, 1:])
        #: The gold span under each mention, or an empty one.
        self.spans: list[Record] = [spans[row.argmax()] if row.any() else {} for row in overlaps]
        gold_events = record.get("events", [])
        main: Record = next((event for event in gold_events if event.get("main")), {})
        verdicts: dict[Any, list[bool]] = {}
        is_main, unrelated = self._named(main), np.zeros(len(self.spans), bool)
        if self.link and "description" in main and "spans" not in record:
            is_main, unrelated = self._described(main["description"])

        for event in gold_events:
            allowed = allowed_row(event.get("verdict"))
            if any(allowed) and ("id" in event or event is main) and not _is_negated(event):
                verdicts.setdefault(event.get("id"), allowed)
        if self.link and record.get("linked"):
            self._add_pairs()

        events = link_mentions(self.network, text, link=self.link)
        self._keep(candidates=events.candidates, is_main=is_main & self.link, owners=np.full(len(is_main), self.tokens))
        self._keep(sentences=text.sentences + self.tokens, mentions=text.mentions + self.tokens)
        main_verdict = verdicts.get(main.get("id")) if main else None
        if not (self.link and self._named(main).any()) and main_verdict:
            taught = {0: _Taught(main_verdict, main.get("id"))}
        else:
            taught = {}
        self._add_groups(events, taught, verdicts, unrelated)

    def _named(self, event: Record) -> np.ndarray:
        """Which mentions the gold gives to an event."""
        return np.array(["id" in event and span.get("event") == event["id"] for span in self.spans], bool)

    def _described(self, description: str) -> tuple[np.ndarray, np.ndarray]:
        """Where the gold only describes the main event: the mentions that the description has a word for, and those
        whose sentence shares no word with it."""
        text, stems = self.text, word_facts(re.findall(r"\w+", description)).content
        shared = np.isin(text.content, stems[stems > 0])
        in_sentence = np.add.reduceat(shared, text.sentences[:, 0])
        return shared[text.mentions[:, 1] - 1], in_sentence[text.homes] == 0

    def _add_pairs(self) -> None:
        known = np.flatnonzero([bool(span) for span in self.spans])[:BLOCK]
        if len(known) > 1:
            names = np.array([str(self.spans[number].get("event", f" {number}")) for number in known])
            different = ~np.eye(len(known), dtype=bool)
            pairs = pair_features(self.text, known, known)
            self._keep(pairs=pairs[different], linked=(names[:, None] == names)[different])

    def _add_groups(self, events: Linking, taught: dict[int, _Taught], verdicts: dict, unrelated: np.ndarray) -> None:
        side = {}
        for number, group in enumerate(events.groups):
            if number in taught or not group:
                continue
            span, scores = self.spans[group[0]], self.text.scores[group]
            if "event" in span:
                if span["event"] in verdicts:
                    taught[number] = _Taught(verdicts[span["event"]], span["event"])
            elif span.get("label") and len(group) == 1 and verdicts:
                rumoured = ["PS+"] * bool(self.text.roles[self.text.homes[group[0]], RUMOUR] > 0.5)
                side[number] = _Taught(allowed_row(as_set(span["label"]) + rumoured))
            elif unrelated[group].all() and scores.mean(0).max() > 0.8:
                side[number] = _Taught(allowed_row(VERDICT_LABELS[scores.mean(0).argmax()]))
        taught |= random.sample(sorted(side.items()), min(len(side), _SIDE_EVENTS))
        if taught:
            numbers, golds = list(taught), list(taught.values())
            groups = [events.groups[number] for number in numbers]
            chosen = replace(events, groups=groups, prominence=events.prominence[numbers])
            for scope in scopes(self.network, self.text, chosen):
                self._add_graphs(scope, golds[: len(scope.groups)])
                golds = golds[len(scope.groups) :]

    def _add_graphs(self, scope: Scope, golds: list[_Taught]) -> None:
        graphs = build_graphs(scope, self.max_sentences, self.network.thresholds.node)
        bearing = [self._bearing(gold.event, group) for gold, group in zip(golds, scope.groups, strict=True)]
        self._keep(graphs=graphs.shifted(self.sentences, self.mentions), allowed=[gold.allowed for gold in golds])
        self._keep(bearing=np.take_along_axis(np.array(bearing), graphs.sentences, 1))

    def _bearing(self, name: Any, group: list[int]) -> np.ndarray:
        """Which sentences bear on an event: those that name it, and those that the gold says do."""
        layout, sentences = self.text.layout, self.record.get("sentences", [])
        known = any("events" in sentence for sentence in sentences)
        bearing = np.full(len(layout.sentences), 0 if known else np.nan, np.float32)
        marked = [span for span in self.record.get("spans", []) if name is not None and span.get("event") == name]
        marked += [sentence for sentence in sentences if name in sentence.get("events", [])]
        for first, last in layout.sentence_of(layout.to_tokens(bounds_of(marked)) - [0, 1]):
            bearing[first : last + 1] = 1
        bearing[self.text.homes[group[:1]]] = 1
        return bearing
