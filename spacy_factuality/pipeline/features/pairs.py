"""What the linker knows of two mentions: how alike their triggers, arguments and sentences are."""

import numpy as np

from .reading import Reading
from .words import shared_words


def pair_features(reading: Reading, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """(rows, columns, features), for two lists of mentions."""
    a, b = len(rows), len(columns)
    homes, other_homes = reading.homes[rows], reading.homes[columns]
    likeness = reading.mention_vectors[:, rows] @ reading.mention_vectors[:, columns].transpose(0, 2, 1)
    same_stem = reading.stems[reading.mentions[rows, 1] - 1][:, None] == reading.stems[reading.mentions[columns, 1] - 1]

    arguments, other_arguments = reading.arguments[:, rows].reshape(-1, 2), reading.arguments[:, columns].reshape(-1, 2)
    shared, size, other_size = shared_words(reading.content, arguments, reading.content, other_arguments)
    sides = (shared / np.sqrt(size * other_size + 0.5)).reshape(2, a, 2, b)
    names, name_count, other_name_count = shared_words(reading.names, arguments[:a], reading.names, other_arguments[:b])
    homes, homes_at = np.unique(homes, return_inverse=True)
    other_homes, other_homes_at = np.unique(other_homes, return_inverse=True)
    sentences = _sentence_features(reading, homes, other_homes)[:, homes_at][:, :, other_homes_at]

    features = [
        *(2 * likeness),
        same_stem,
        sides[0, :, 0],
        sides[1, :, 1],
        sides[0, :, 1] + sides[1, :, 0],
        names > 0,
        (names == 0) & (name_count * other_name_count > 0),
        *sentences,
        reading.focus[rows, None],
        reading.focus[None, columns],
        reading.salience[rows, None] / 5,
        reading.salience[None, columns] / 5,
        reading.scores[rows, :1],
        reading.scores[None, columns, 0],
        1,
        *[0] * 4,
    ]
    return stack(features, (a, b))


def stack(features: list, shape: tuple[int, ...]) -> np.ndarray:
    """Features that broadcast to a shape, along a new last axis."""
    stacked = np.empty((len(features), *shape), np.float32)
    for number, feature in enumerate(features):
        stacked[number] = feature
    return np.moveaxis(stacked, 0, -1)


def _sentence_features(reading: Reading, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    bounds, other_bounds = reading.sentences[rows], reading.sentences[columns]
    shared, size, other_size = shared_words(reading.content, bounds, reading.content, other_bounds)
    names, name_count, other_name_count = shared_words(reading.names, bounds, reading.names, other_bounds)
    distance = np.abs(rows[:, None] - columns)
    features = [
        2 * reading.sentence_vectors[rows] @ reading.sentence_vectors[columns].T,
        shared / np.maximum(size, 1),
        shared / np.maximum(other_size, 1),
        (names == 0) & (name_count * other_name_count > 0),
        distance == 0,
        1 / (1 + distance),
        np.maximum(reading.settles[rows, None], reading.settles[None, columns]),
        np.log(len(reading.sentences)) / 3 if len(reading.sentences) < 20 else 1,
    ]
    return np.moveaxis(stack(features, shared.shape), -1, 0)
