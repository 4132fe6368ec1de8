"""A text cut into stretches at the edges of its mentions and cues, which may overlap in any way."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc

from ..results.stored import best, get_results, mention_scores


@dataclass(eq=False)
class Mention:
    """`number` tells apart mentions that overlap, and is 0 for one that stands alone."""

    start: int
    end: int
    label: str
    score: float | None = None
    cues: list[tuple[int, int]] = field(default_factory=list)
    number: int = 0

    def cue_words(self, text: str) -> str:
        return ", ".join(text[start:end] for start, end in self.cues)


class Stretch(NamedTuple):
    """The mentions that open at its start, that cover it (the innermost last), that close at its end, and that have
    it as a cue."""

    text: str
    opening: list[Mention]
    covering: list[Mention]
    closing: list[Mention]
    cued: list[Mention]


def stretches(doc: Doc, attr: str) -> Iterator[Stretch]:
    text = doc.text
    openings: dict[int, list[Mention]] = defaultdict(list)
    cue_openings: dict[int, list[tuple[int, Mention]]] = defaultdict(list)
    edges = {0, len(text)}
    for mention in _mentions(doc, attr):
        openings[mention.start].append(mention)
        edges.update((mention.start, mention.end))
        for start, end in mention.cues:
            cue_openings[start].append((end, mention))
            edges.update((start, end))

    covering: list[Mention] = []
    cues: list[tuple[int, Mention]] = []
    for start, end in pairwise(sorted(edges)):
        covering = [mention for mention in covering if mention.end > start] + openings[start]
        cues = [cue for cue in cues if cue[0] > start] + cue_openings[start]
        closing = [mention for mention in reversed(covering) if mention.end == end]
        yield Stretch(text[start:end], openings[start], covering, closing, [mention for _, mention in cues])


def _mentions(doc: Doc, attr: str) -> list[Mention]:
    """In order, the outer of two first. Stored offsets are preferred to the span group: they survive retokenising."""
    if stored := get_results(doc, attr).get("mentions"):
        mentions = [
            Mention(start, end, best(scores), max(scores.values()), cues)
            for (start, end), scores, cues in zip(
                stored["bounds"], map(mention_scores, stored["scores"]), stored["cues"], strict=True
            )
        ]
    else:
        spans = doc.spans.get(attr, [])
        mentions = [Mention(span.start_char, span.end_char, span.label_) for span in spans if len(span)]
    mentions.sort(key=lambda mention: (mention.start, -mention.end))
    reach = 0
    for previous, mention in pairwise(mentions):
        reach = max(reach, previous.end)
        if mention.start < reach:
            previous.number = previous.number or 1
            mention.number = previous.number + 1
    return mentions
