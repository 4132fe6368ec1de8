"""The clause that describes an event."""

import numpy as np

from .tagged_text import TaggedText

#: A clause reaches at most this many tokens from its mention.
_CLAUSE_REACH = 14


def clauses(text: TaggedText, leads: list[int]) -> np.ndarray:
    """The token bounds of the words around each mention, up to punctuation. A clause that the mention opens has its
    subject further back, so it takes in the clause before."""
    (start, end), (first, last) = text.mentions[leads].T, text.sentences[text.homes[leads]].T
    edges = text.edges
    left = np.maximum(edges[edges.searchsorted(np.maximum(start - 2, 0)) - 1] + 1, first)
    right = np.minimum(edges[edges.searchsorted(end)], last)
    left, right = np.maximum(left, start - _CLAUSE_REACH), np.minimum(right, end + _CLAUSE_REACH)
    words = text.words
    left = words[words.searchsorted(left).clip(max=len(words) - 1)]
    right = np.minimum(words[words.searchsorted(right) - 1] + 1, right)
    return np.stack([np.minimum(left, start), np.maximum(right, end)], 1)
