"""Where a Doc's tokens and sentences lie.

A host's sentence boundaries are ignored, so that a text gets the same labels with or without a parser.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import IDX, LENGTH, ORTH, SPACY
from spacy.lang.lex_attrs import is_punct
from spacy.tokens import Doc

from .normalise import overlapping
from .sentences import sentence_ends

#: Key in `doc.user_data` of character bounds that replace our own splitting, for corpora that come split.
GIVEN_SENTENCES = "spacy_factuality.sentences"
#: The span group in which `factuality` hands its `targets` to the pipeline that it holds.
GIVEN_TARGETS = "factuality_targets"
MAX_SENTENCE_TOKENS = 150

_SPACE, _MARK, _WORD = range(3)


@dataclass(frozen=True)
class Layout:
    """For each token, its character offsets and whether it is more than punctuation. Sentences: (n, 2) token bounds."""

    text: str
    words: list[str]
    starts: np.ndarray
    ends: np.ndarray
    is_word: np.ndarray
    sentences: np.ndarray

    def to_tokens(self, bounds: Sequence | np.ndarray) -> np.ndarray:
        """The (n, 2) bounds of the tokens that overlap each pair of character offsets."""
        return overlapping(self.starts, self.ends, bounds)

    def to_characters(self, bounds: np.ndarray) -> np.ndarray:
        return np.stack([self.starts[bounds[:, 0]], self.ends[bounds[:, 1] - 1]], 1)

    def sentence_of(self, tokens: np.ndarray) -> np.ndarray:
        return np.maximum(self.sentences[:, 0].searchsorted(tokens, "right") - 1, 0)


_layouts: WeakKeyDictionary[Doc, Layout] = WeakKeyDictionary()


def get_layout(doc: Doc) -> Layout:
    """The layout of a Doc, worked out once for all the components that read it."""
    starts = doc.to_array(IDX).astype(np.int64)
    layout = _layouts.get(doc)
    if layout is None or not np.array_equal(layout.starts, starts):
        words, text = _words_and_text(doc)
        given = doc.user_data.get(GIVEN_SENTENCES)
        cuts = [start for start, _ in given] if given else list(sentence_ends(text, doc.lang_))
        # Not from the lexemes: those of a Doc that was read into a bare `Vocab` have no attributes.
        kinds = np.fromiter(map(_kind, words), np.int8, len(words))
        sentences = _cut(starts.searchsorted(cuts), np.flatnonzero(kinds != _SPACE))
        ends = starts + doc.to_array(LENGTH).astype(np.int64)
        layout = _layouts[doc] = Layout(text, words, starts, ends, kinds == _WORD, sentences)
    return layout


def token_bounds(doc: Doc, bounds: Sequence | np.ndarray) -> np.ndarray:
    """`Layout.to_tokens`, for a Doc whose sentences are not needed."""
    starts, lengths = doc.to_array([IDX, LENGTH]).astype(np.int64).reshape(-1, 2).T
    return overlapping(starts, starts + lengths, bounds)


def text_of(doc: Doc) -> str:
    """`doc.text` is slower, as it makes an object for each token."""
    return _words_and_text(doc)[1]


def _words_and_text(doc: Doc) -> tuple[list[str], str]:
    orths, spaces = doc.to_array([ORTH, SPACY]).T
    words: list[Any] = list(map(doc.vocab.strings.__getitem__, orths.tolist()))
    return words, "".join([word + " " if space else word for word, space in zip(words, spaces.tolist(), strict=True)])


@lru_cache(maxsize=20_000)
def _kind(word: str) -> int:
    return _SPACE if word.isspace() else _MARK if is_punct(word) else _WORD


def share_layout(doc: Doc, copy: Doc) -> None:
    """Give a Doc's layout to another with the same tokens."""
    _layouts[copy] = get_layout(doc)


def _cut(cuts: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Token bounds between the cuts, without whitespace at their edges. An overlong stretch is cut evenly."""
    edges = sorted({0, len(words), *words.searchsorted(cuts).tolist()})
    firsts = []
    for start, end in zip(edges, edges[1:], strict=False):
        parts = -((start - end) // MAX_SENTENCE_TOKENS)
        firsts += [start + (end - start) * part // parts for part in range(parts)]
    bounds = np.array([*firsts, len(words)], dtype=np.int64)
    return np.stack([words[bounds[:-1]], words[bounds[1:] - 1] + 1], 1)
