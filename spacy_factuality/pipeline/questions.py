"""Turn groups of mentions, and descriptions, into the questions that graphs are built for."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..labels import VERDICT_LABELS
from ..nn.document_head import DocumentHead
from .features.graphs import Questions
from .features.pairs import pair_features
from .features.reading import Reading
from .features.topics import align, match, nearby_words
from .linking import BLOCK, Events, chances

_NEGATIVE = [VERDICT_LABELS.index("CT-"), VERDICT_LABELS.index("PS-")]
#: In a long text, how many settling sentences from anywhere in it join each mention's own.
_FAR_SENTENCES = 2


@dataclass
class Description:
    """A described event against a text. pairs (m, features) are the linker's, and topic is as in `Match`."""

    questions: Questions
    pairs: np.ndarray | None
    topic: np.ndarray
    negated: bool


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
            links = chances(head.link(pair_features(reading, leads, reading, mentions)))
        links[np.repeat(np.arange(len(groups)), [len(group) for group in groups]), mentions.searchsorted(members)] = 1
        homes = reading.homes[leads] if len(leads) else np.zeros(1, int)
        yield Questions(
            sentences=sentences,
            mentions=mentions,
            links=links.astype(np.float32),
            source=reading,
            bounds=reading.sentences[homes],
            vectors=reading.sentence_vectors[homes],
            prominence=events.prominence[start : start + step],
        )


def about_description(head: DocumentHead, reading: Reading, description: Reading) -> Description:
    """The question is about the event itself: where the description negates it, the verdict has to be mirrored."""
    lead, mentions = description.lead(), np.arange(len(reading.mentions))
    alignment, pairs = align(description, reading), None
    if len(lead) and len(mentions):
        pairs = pair_features(description, lead, reading, mentions, nearby_words(description, reading, alignment))[0]
    links = np.zeros(len(mentions), np.float32) if pairs is None else chances(head.link(pairs))
    found = match(description, reading, alignment, links)
    questions = Questions(
        sentences=np.arange(len(reading.sentences)),
        mentions=mentions,
        links=links[None],
        source=description,
        bounds=np.array([[0, len(description.content)]]),
        vectors=description.topic_vector[None],
        prominence=np.zeros(1),
        coverage=found.coverage[:, None],
    )
    return Description(questions, pairs, found.features, description.scores[lead][:, _NEGATIVE].sum() > 0.5)


def _relevant_part(reading: Reading, homes: np.ndarray, foremost: np.ndarray) -> np.ndarray:
    """The homes, their neighbours, and for each of the foremost the likest sentences that confirm, deny or correct."""
    settling = np.flatnonzero(reading.settles > 0.3)
    likeness = reading.sentence_vectors[foremost] @ reading.sentence_vectors[settling].T
    if len(settling) > _FAR_SENTENCES:
        settling = settling[np.argpartition(-likeness, _FAR_SENTENCES, 1)[:, :_FAR_SENTENCES]]
    sentences = np.concatenate([homes - 1, homes, homes + 1, homes + 2, settling.ravel()])
    return np.unique(sentences.clip(0, len(reading.sentences) - 1))
