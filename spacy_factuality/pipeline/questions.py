"""Turn groups of mentions into the questions that graphs are built for."""

from collections.abc import Iterator

import numpy as np

from ..nn.document_head import DocumentHead
from .features.graphs import Questions
from .features.pairs import pair_features
from .features.reading import Reading
from .linking import BLOCK, Events, chances

#: In a long text, how many settling sentences from anywhere in it join each mention's own.
_FAR_SENTENCES = 2


def about_groups(head: DocumentHead, reading: Reading, events: Events) -> Iterator[Questions]:
    """Questions for all events, in order: at once or, in a long text, a few at a time over a part of it."""
    step = len(events.groups) if events.links is not None else BLOCK // 3
    for start in range(0, len(events.groups), step):
        groups = events.groups[start : start + step]
        leads = np.array([group[0] for group in groups if group], int)
        members = np.array([mention for group in groups for mention in group], int)
        if events.links is not None:
            sentences, mentions = np.arange(len(reading.sentences)), np.arange(len(reading.mentions))
            links = events.links[leads] if len(leads) else np.zeros((1, 0))
        else:
            foremost = [mention for group in groups for mention in group[:BLOCK]]
            sentences = _relevant_part(reading, np.unique(reading.homes[members]), np.unique(reading.homes[foremost]))
            mentions = np.flatnonzero(np.isin(reading.homes, sentences))
            links = chances(head.link(pair_features(reading, leads, mentions)))
        links[np.repeat(np.arange(len(groups)), [len(group) for group in groups]), mentions.searchsorted(members)] = 1
        homes = reading.homes[leads] if len(leads) else np.zeros(1, int)
        yield Questions(
            sentences=sentences,
            mentions=mentions,
            links=links.astype(np.float32),
            homes=homes,
            prominence=events.prominence[start : start + step],
        )


def _relevant_part(reading: Reading, homes: np.ndarray, foremost: np.ndarray) -> np.ndarray:
    """The homes, their neighbours, and for each of the foremost the likest sentences that confirm, deny or correct."""
    settling = np.flatnonzero(reading.settles > 0.3)
    likeness = reading.sentence_vectors[foremost] @ reading.sentence_vectors[settling].T
    if len(settling) > _FAR_SENTENCES:
        settling = settling[np.argpartition(-likeness, _FAR_SENTENCES, 1)[:, :_FAR_SENTENCES]]
    sentences = np.concatenate([homes - 1, homes, homes + 1, homes + 2, settling.ravel()])
    return np.unique(sentences.clip(0, len(reading.sentences) - 1))
