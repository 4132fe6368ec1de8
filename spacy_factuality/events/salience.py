"""What tells the main event's mentions from the others."""

import numpy as np

from ..encoders.columns import Columns
from ..results.labels import ROLES, VERDICT_LABELS
from .tagged_text import JUNK, TaggedText

CANDIDATE = Columns(
    "focus",
    "salience",
    "repeats",
    ("score", VERDICT_LABELS),
    ("support", ("mentions", "focus", "settling")),
    ("role", ROLES),
    ("next_role", ROLES),
    "earliness",
    "place",
    "text_length",
    "on_topic",
    "like_opening",
    "sentence_length",
)


def candidate_features(text: TaggedText, support: np.ndarray) -> np.ndarray:
    """(m, `CANDIDATE`). `support` (m, 3) sums `echoes` over the mentions that each one is linked to."""
    count, homes = len(text.sentences), text.homes
    place = (np.cumsum(1 - text.roles[:, JUNK]) - (1 - text.roles[:, JUNK]))[homes]
    _, stems, repeats = np.unique(text.stems[text.mentions[:, 0]], return_inverse=True, return_counts=True)
    features = {
        "focus": text.focus,
        "salience": text.salience / 5,
        "repeats": np.log(repeats[stems]).clip(max=3) / 2,
        "score": text.scores.T,
        "support": np.log1p(support).T,
        "role": text.roles[homes].T,
        "next_role": np.concatenate([text.roles[1:], np.zeros_like(text.roles[:1])])[homes].T,
        "earliness": 1 / (1 + place),
        "place": place / count,
        "text_length": min(np.log(count) / 3, 1.5),
        "on_topic": (2 * text.sentence_vectors @ text.topic_vector)[homes],
        "like_opening": (text.sentence_vectors @ text.sentence_vectors[0])[homes],
        "sentence_length": np.log(text.sentences[homes, 1] - text.sentences[homes, 0]) / 3,
    }
    return CANDIDATE.stack(homes.shape, features)


def echoes(text: TaggedText) -> np.ndarray:
    """(m, 3): what a mention adds to the weight of those that it is linked to."""
    return np.column_stack([np.ones_like(text.focus), text.focus, text.settles[text.homes]])
