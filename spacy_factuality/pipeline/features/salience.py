"""What tells the main event's mentions from the others."""

import numpy as np

from .reading import JUNK, Reading


def salience_features(reading: Reading, support: np.ndarray) -> np.ndarray:
    """(m, features). `support` (m, 3) sums `echoes` over the mentions that each one is linked to."""
    count = len(reading.sentences)
    place = np.cumsum(1 - reading.roles[:, JUNK]) - (1 - reading.roles[:, JUNK])
    following = np.concatenate([reading.roles[1:], np.zeros_like(reading.roles[:1])])
    sentences = np.column_stack(
        [
            reading.roles,
            following,
            1 / (1 + place),
            place / count,
            np.full(count, min(np.log(count) / 3, 1.5)),
            2 * reading.sentence_vectors @ reading.topic_vector,
            reading.sentence_vectors @ reading.sentence_vectors[0],
            np.log(reading.sentences[:, 1] - reading.sentences[:, 0]) / 3,
        ]
    )
    _, stems, repeats = np.unique(reading.stems[reading.mentions[:, 0]], return_inverse=True, return_counts=True)
    columns = [reading.focus, reading.salience / 5, np.log(repeats[stems]).clip(max=3) / 2, reading.scores]
    return np.column_stack([*columns, np.log1p(support), sentences[reading.homes]]).astype(np.float32)


def echoes(reading: Reading) -> np.ndarray:
    """(m, 3): what a mention adds to the weight of those that it is linked to."""
    return np.column_stack([np.ones_like(reading.focus), reading.focus, reading.settles[reading.homes]])
