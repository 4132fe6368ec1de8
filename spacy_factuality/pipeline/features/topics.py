"""How well a text, and each of its sentences, matches the description of an event."""

from dataclasses import dataclass

import numpy as np

from .reading import Reading
from .words import shared_words

#: How many tokens before a mention count as near it. After it, half as many do.
_REACH = 14


@dataclass
class Match:
    """features: for the choice between a verdict and None. coverage (2, s): how well each sentence matches the
    description's words, on average and at worst."""

    features: np.ndarray
    coverage: np.ndarray


@dataclass
class Alignment:
    """words (w,): the description's content words. same, likeness (w, tokens): each against each token of the text."""

    words: np.ndarray
    same: np.ndarray
    likeness: np.ndarray


def align(description: Reading, reading: Reading) -> Alignment:
    words = np.flatnonzero(description.content) if description.content.any() else np.arange(len(description.content))
    same = description.stems[words, None] == reading.stems
    return Alignment(words, same, np.maximum(description.word_vectors[words] @ reading.word_vectors.T, 0.9 * same))


def nearby_words(description: Reading, reading: Reading, alignment: Alignment) -> np.ndarray:
    """(4, m): whether the description's words stand near each mention, which tells two people's resignations apart.

    How well they match there on average and at worst, how near the match of its subject is, and how near a name is
    that the description lacks.
    """
    steps = np.arange(-_REACH, _REACH // 2 + 1)
    tokens = reading.mentions[:, :1] + steps
    first, last = reading.sentences[reading.homes].T[:, :, None]
    nearness = ((first <= tokens) & (tokens < last)) / (1 + np.abs(steps) / 6)
    tokens = tokens.clip(0, len(reading.stems) - 1)
    best = (alignment.likeness[:, tokens] * nearness**0.3).max(2)
    subject = alignment.words < description.mentions[description.lead(), 0]
    subject_near = (alignment.same[subject].max(0, initial=False)[tokens] * nearness * (steps < 0)).max(1)
    strangers = (reading.names > 0) & ~alignment.same.any(0)
    return 2 * np.stack([best.mean(0), best.min(0), subject_near, (strangers[tokens] * nearness * (steps < 0)).max(1)])


def match(description: Reading, reading: Reading, alignment: Alignment, links: np.ndarray) -> Match:
    """`links` (m,) holds the linker's scores for the description's event and each mention of the text."""
    words, same, likeness = alignment.words, alignment.same, alignment.likeness
    by_sentence = np.maximum.reduceat(likeness, reading.sentences[:, 0], axis=1)
    by_text, found = by_sentence.max(1), same.any(1)
    trigger = np.isin(words, description.mentions[description.lead(), 0])
    is_name = description.names[words] > 0

    whole = np.array([[0, len(description.content)]])
    shared, size, _ = shared_words(description.content, whole, reading.content, reading.sentences)
    sentences = reading.sentence_vectors @ description.topic_vector
    features = [
        links.max(initial=0),
        np.log1p(links.sum()),
        2 * sentences.max(),
        2 * reading.topic_vector @ description.topic_vector,
        2 * by_text.mean(),
        2 * by_text.min(),
        2 * by_sentence.mean(0).max(),
        2 * by_text[trigger].max(initial=0),
        found.mean(),
        same[trigger].any(),
        (is_name & ~found).any(),
        shared.max() / max(size.item(), 1),
        min(np.log(len(reading.sentences)) / 3, 1.5),
        reading.roles[:, :4].max(),
        np.log(len(words)) / 2,
    ]
    return Match(np.array(features, np.float32), np.stack([by_sentence.mean(0), by_sentence.min(0)]))
