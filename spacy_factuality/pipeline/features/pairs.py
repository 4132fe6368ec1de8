"""What the linker knows of two mentions: how alike their triggers, arguments and sentences are."""

import numpy as np

from .reading import Reading
from .words import shared_words


def pair_features(
    first: Reading, rows: np.ndarray, second: Reading, columns: np.ndarray, nearby: np.ndarray | None = None
) -> np.ndarray:
    """(rows, columns, features), for mentions of one text, or of a description and a text with `nearby_words`."""
    a, b = len(rows), len(columns)
    homes, other_homes = first.homes[rows], second.homes[columns]
    likeness = first.mention_vectors[:, rows] @ second.mention_vectors[:, columns].transpose(0, 2, 1)
    same_stem = first.stems[first.mentions[rows, 1] - 1][:, None] == second.stems[second.mentions[columns, 1] - 1]

    arguments, other_arguments = first.arguments[:, rows].reshape(-1, 2), second.arguments[:, columns].reshape(-1, 2)
    shared, size, other_size = shared_words(first.content, arguments, second.content, other_arguments)
    sides = (shared / np.sqrt(size * other_size + 0.5)).reshape(2, a, 2, b)
    names, name_count, other_name_count = shared_words(first.names, arguments[:a], second.names, other_arguments[:b])
    homes, homes_at = np.unique(homes, return_inverse=True)
    other_homes, other_homes_at = np.unique(other_homes, return_inverse=True)
    sentences = _sentence_features(first, homes, second, other_homes)[:, homes_at][:, :, other_homes_at]

    features = [
        *(2 * likeness),
        same_stem,
        sides[0, :, 0],
        sides[1, :, 1],
        sides[0, :, 1] + sides[1, :, 0],
        names > 0,
        (names == 0) & (name_count * other_name_count > 0),
        *sentences,
        first.focus[rows, None],
        second.focus[None, columns],
        first.salience[rows, None] / 5,
        second.salience[None, columns] / 5,
        first.scores[rows, :1],
        second.scores[None, columns, 0],
        first is second,
        *([0] * 4 if nearby is None else nearby),
    ]
    return stack(features, (a, b))


def stack(features: list, shape: tuple[int, ...]) -> np.ndarray:
    """Features that broadcast to a shape, along a new last axis."""
    stacked = np.empty((len(features), *shape), np.float32)
    for number, feature in enumerate(features):
        stacked[number] = feature
    return np.moveaxis(stacked, 0, -1)


def _sentence_features(first: Reading, rows: np.ndarray, second: Reading, columns: np.ndarray) -> np.ndarray:
    bounds, other_bounds = first.sentences[rows], second.sentences[columns]
    shared, size, other_size = shared_words(first.content, bounds, second.content, other_bounds)
    names, name_count, other_name_count = shared_words(first.names, bounds, second.names, other_bounds)
    distance = np.abs(rows[:, None] - columns) if first is second else np.inf
    features = [
        2 * first.sentence_vectors[rows] @ second.sentence_vectors[columns].T,
        shared / np.maximum(size, 1),
        shared / np.maximum(other_size, 1),
        (names == 0) & (name_count * other_name_count > 0),
        distance == 0,
        1 / (1 + distance),
        np.maximum(first.settles[rows, None], second.settles[None, columns]),
        np.log(len(second.sentences)) / 3 if len(second.sentences) < 20 else 1,
    ]
    return np.moveaxis(stack(features, shared.shape), -1, 0)
