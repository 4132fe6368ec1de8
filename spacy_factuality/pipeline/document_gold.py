"""From gold records to what the document head learns from.

Graphs are built for the events that the model itself finds, as in prediction, and take their gold through the gold
mentions that they overlap.
"""

import random
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from ..corpora.records import Record, as_set
from ..labels import VERDICT_LABELS
from ..nn.document_head import PAIR_FEATURES, SALIENCE_FEATURES, DocumentGold, DocumentHead
from ..nn.event_graph import concatenate, stack_padded
from .features.graphs import Questions, build_graphs
from .features.pairs import pair_features
from .features.reading import RUMOUR, Reading
from .features.words import word_facts
from .linking import BLOCK, Events, find_events
from .questions import about_groups
from .tagger_gold import allowed_row, bounds_of

#: How many events without a gold verdict are taught a text, with the label of their mention as the verdict. Without
#: them a model learns that one "hoax" makes every event in an article CT-.
_SIDE_EVENTS = 2


class GoldBuilder:
    """Collects the gold of a batch, a text at a time."""

    def __init__(self, head: DocumentHead, *, link: bool, max_sentences: int | None) -> None:
        self.head, self.link, self.max_sentences = head, link, max_sentences
        self.parts: dict[str, list[Any]] = defaultdict(list)
        self.tokens = self.sentences = self.mentions = 0

    def add(self, reading: Reading, record: Record) -> None:
        if len(reading.sentences):
            self.reading, self.record = reading, record
            self._add_text()
        self.tokens += len(reading.vectors)
        self.sentences += len(reading.sentences)
        self.mentions += len(reading.mentions)

    def finish(self) -> DocumentGold:
        def joined(name: str, *shape: int, kind: type = np.float32) -> np.ndarray:
            return np.concatenate([np.zeros((0, *shape), kind), *self.parts[name]]).astype(kind)

        graphs = self.parts["graphs"]
        return DocumentGold(
            pairs=joined("pairs", PAIR_FEATURES),
            linked=joined("linked"),
            candidates=joined("candidates", SALIENCE_FEATURES),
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
        reading, record = self.reading, self.record
        spans = record.get("spans", [])
        bounds = reading.layout.to_tokens(bounds_of(spans))
        overlaps = (reading.mentions[:, :1] < bounds[:, 1]) & (bounds[:, 0] < reading.mentions[:, 1:])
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
            if any(allowed):
                verdicts.setdefault(event.get("id"), allowed)
        if self.link and record.get("linked"):
            self._add_pairs()

        events = find_events(self.head, reading, link=self.link)
        self._keep(candidates=events.candidates, is_main=is_main & self.link, owners=np.full(len(is_main), self.tokens))
        self._keep(sentences=reading.sentences + self.tokens, mentions=reading.mentions + self.tokens)
        main_verdict = verdicts.get(main.get("id")) if main else None
        if not (self.link and self._named(main).any()) and main_verdict:
            taught = {0: (main_verdict, main.get("id"))}
        else:
            taught = {}
        self._add_groups(events, taught, verdicts, unrelated)

    def _named(self, event: Record) -> np.ndarray:
        """Which mentions the gold gives to an event."""
        return np.array(["id" in event and span.get("event") == event["id"] for span in self.spans], bool)

    def _described(self, description: str) -> tuple[np.ndarray, np.ndarray]:
        """Where the gold only describes the main event: the mentions that the description has a word for, and those
        whose sentence shares no word with it."""
        reading, stems = self.reading, word_facts(re.findall(r"\w+", description))[:, 1]
        shared = np.isin(reading.content, stems[stems > 0])
        in_sentence = np.add.reduceat(shared, reading.sentences[:, 0])
        return shared[reading.mentions[:, 1] - 1], in_sentence[reading.homes] == 0

    def _add_pairs(self) -> None:
        known = np.flatnonzero([bool(span) for span in self.spans])[:BLOCK]
        if len(known) > 1:
            names = np.array([str(self.spans[number].get("event", f" {number}")) for number in known])
            different = ~np.eye(len(known), dtype=bool)
            pairs = pair_features(self.reading, known, known)
            self._keep(pairs=pairs[different], linked=(names[:, None] == names)[different])

    def _add_groups(self, events: Events, taught: dict[int, Any], verdicts: dict, unrelated: np.ndarray) -> None:
        side = {}
        for number, group in enumerate(events.groups):
            if number in taught or not group:
                continue
            span, scores = self.spans[group[0]], self.reading.scores[group]
            if "event" in span:
                if span["event"] in verdicts:
                    taught[number] = verdicts[span["event"]], span["event"]
            elif span.get("label") and len(group) == 1 and verdicts:
                rumoured = ["PS+"] * bool(self.reading.roles[self.reading.homes[group[0]], RUMOUR] > 0.5)
                side[number] = allowed_row(as_set(span["label"]) + rumoured), None
            elif unrelated[group].all() and scores.mean(0).max() > 0.8:
                side[number] = allowed_row(VERDICT_LABELS[scores.mean(0).argmax()]), None
        taught |= random.sample(sorted(side.items()), min(len(side), _SIDE_EVENTS))
        if taught:
            numbers, golds = list(taught), list(taught.values())
            groups = [events.groups[number] for number in numbers]
            chosen = replace(events, groups=groups, prominence=events.prominence[numbers])
            for questions in about_groups(self.head, self.reading, chosen):
                self._add_graphs(questions, golds[: len(questions.links)], groups)
                golds, groups = golds[len(questions.links) :], groups[len(questions.links) :]

    def _add_graphs(self, questions: Questions, golds: list[Any], groups: list[list[int]]) -> None:
        graphs = build_graphs(self.reading, questions, self.max_sentences)
        bearing = [self._bearing(name, groups[row]) for row, (_, name) in enumerate(golds)]
        self._keep(graphs=graphs.shifted(self.sentences, self.mentions), allowed=[allowed for allowed, _ in golds])
        self._keep(bearing=np.take_along_axis(np.array(bearing), graphs.sentences, 1))

    def _bearing(self, name: Any, group: list[int]) -> np.ndarray:
        """Which sentences bear on an event: those that name it, and those that the gold says do."""
        layout, sentences = self.reading.layout, self.record.get("sentences", [])
        known = any("events" in sentence for sentence in sentences)
        bearing = np.full(len(layout.sentences), 0 if known else np.nan, np.float32)
        marked = [span for span in self.record.get("spans", []) if name is not None and span.get("event") == name]
        marked += [sentence for sentence in sentences if name in sentence.get("events", [])]
        for first, last in layout.sentence_of(layout.to_tokens(bounds_of(marked)) - [0, 1]):
            bearing[first : last + 1] = 1
        bearing[self.reading.homes[group[:1]]] = 1
        return bearing
