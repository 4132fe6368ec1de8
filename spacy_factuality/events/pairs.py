"""What the linker knows of two mentions: how alike their triggers, arguments and sentences are."""

import numpy as np

from ..encoders.columns import UNUSED, Columns
from .tagged_text import TaggedText
from .words import shared_words

_OF_SENTENCES = Columns(
    "likeness", "words_of_first", "words_of_second", "other_names", "same", "nearness", "settling", "text_length"
)
PAIR = Columns(
    ("likeness", ("trigger", "trigger_apart_from_sentence", "words_before", "words_after")),
    "same_stem",
    "shared_before",
    "shared_after",
    "shared_crosswise",
    "same_subject",
    "other_subject",
    ("sentences", _OF_SENTENCES.names),
    "first_focus",
    "second_focus",
    "first_salience",
    "second_salience",
    "first_is_fact",
    "second_is_fact",
    "one",
    *[UNUSED] * 4,
)


def pair_features(text: TaggedText, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """(rows, columns, `PAIR`), for two lists of mentions."""
    a, b = len(rows), len(columns)
    stems = text.stems[text.mentions[:, 1] - 1]
    arguments, other_arguments = text.arguments[:, rows].reshape(-1, 2), text.arguments[:, columns].reshape(-1, 2)
    shared, size, other_size = shared_words(text.content, arguments, other_arguments)
    sides = (shared / np.sqrt(size * other_size + 0.5)).reshape(2, a, 2, b)
    names, name_count, other_name_count = shared_words(text.names, arguments[:a], other_arguments[:b])
    homes, homes_at = np.unique(text.homes[rows], return_inverse=True)
    other_homes, other_homes_at = np.unique(text.homes[columns], return_inverse=True)
    features = {
        "likeness": 2 * (text.mention_vectors[:, rows] @ text.mention_vectors[:, columns].transpose(0, 2, 1)),
        "same_stem": stems[rows, None] == stems[columns],
        "shared_before": sides[0, :, 0],
        "shared_after": sides[1, :, 1],
        "shared_crosswise": sides[0, :, 1] + sides[1, :, 0],
        "same_subject": names > 0,
        "other_subject": (names == 0) & (name_count * other_name_count > 0),
        "sentences": _sentence_features(text, homes, other_homes)[:, homes_at][:, :, other_homes_at],
        "first_focus": text.focus[rows, None],
        "second_focus": text.focus[None, columns],
        "first_salience": text.salience[rows, None] / 5,
        "second_salience": text.salience[None, columns] / 5,
        "first_is_fact": text.scores[rows, :1],
        "second_is_fact": text.scores[None, columns, 0],
        "one": 1,
    }
    return PAIR.stack((a, b), features)


def _sentence_features(text: TaggedText, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    bounds, other_bounds = text.sentences[rows], text.sentences[columns]
    shared, size, other_size = shared_words(text.content, bounds, other_bounds)
    names, name_count, other_name_count = shared_words(text.names, bounds, other_bounds)
    distance = np.abs(rows[:, None] - columns)
    features = {
        "likeness": 2 * text.sentence_vectors[rows] @ text.sentence_vectors[columns].T,
        "words_of_first": shared / np.maximum(size, 1),
        "words_of_second": shared / np.maximum(other_size, 1),
        "other_names": (names == 0) & (name_count * other_name_count > 0),
        "same": distance == 0,
        "nearness": 1 / (1 + distance),
        "settling": np.maximum(text.settles[rows, None], text.settles[None, columns]),
        "text_length": np.log(len(text.sentences)) / 3 if len(text.sentences) < 20 else 1,
    }
    return np.moveaxis(_OF_SENTENCES.stack(shared.shape, features), -1, 0)
