"""How well a text, and each of its sentences, matches the description of an event."""

from dataclasses import dataclass

import numpy as np

from .reading import Reading
from .words import shared_words


@dataclass
class Match:
    """features: for the choice between a verdict and None. coverage (2, s): how well each sentence matches the
    description's words, on average and at worst."""

    features: np.ndarray
    coverage: np.ndarray


def match(description: Reading, reading: Reading, links: np.ndarray) -> Match:
    """`links` (m,) holds the linker's scores for the description's event and each mention of the text."""
    words = np.flatnonzero(description.content) if description.content.any() else np.arange(len(description.content))
    same = description.stems[words, None] == reading.stems
    likeness = np.maximum(description.word_vectors[words] @ reading.word_vectors.T, 0.9 * same)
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
        found[trigger].any(),
        (is_name & ~found).any(),
        shared.max() / max(size.item(), 1),
        min(np.log(len(reading.sentences)) / 3, 1.5),
        reading.roles[:, :4].max(),
        np.log(len(words)) / 2,
    ]
    return Match(np.array(features, np.float32), np.stack([by_sentence.mean(0), by_sentence.min(0)]))
