"""Where a Doc's tokens and sentences lie.

A host's sentence boundaries are ignored, so that a text gets the same labels with or without a parser.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import IDX, IS_PUNCT, IS_SPACE, LENGTH, ORTH, SPACY
from spacy.tokens import Doc

#: Key in `doc.user_data` of character bounds that replace our own splitting, for corpora that come split.
GIVEN_SENTENCES = "spacy_factuality.sentences"
#: The span group in which `factuality` hands its `targets` to the pipeline that it holds.
GIVEN_TARGETS = "factuality_targets"
MAX_SENTENCE_TOKENS = 150

_FULL_STOP = re.compile(r"""(?<![.!?…])[.!?…]++["'”’»)\]]*(?=\s+(\S))|[。！？]+[”’」』）]*""")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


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
        pairs = np.asarray(bounds, dtype=np.int64).reshape(-1, 2)
        return np.stack([self.ends.searchsorted(pairs[:, 0], "right"), self.starts.searchsorted(pairs[:, 1])], 1)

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
        orths, lengths, spaces, is_space, is_mark = doc.to_array([ORTH, LENGTH, SPACY, IS_SPACE, IS_PUNCT]).T
        words: list[Any] = list(map(doc.vocab.strings.__getitem__, orths.tolist()))
        # `doc.text` is slower, as it makes an object for each token.
        text = "".join([word + " " if space else word for word, space in zip(words, spaces.tolist(), strict=True)])
        given = doc.user_data.get(GIVEN_SENTENCES)
        cuts = [start for start, _ in given] if given else [*_stops(text, starts), *_line_ends(text)]
        sentences = _cut(starts.searchsorted(cuts), np.flatnonzero(is_space == 0))
        layout = _layouts[doc] = Layout(
            text, words, starts, starts + lengths.astype(np.int64), is_space + is_mark == 0, sentences
        )
    return layout


def share_layout(doc: Doc, copy: Doc) -> None:
    """Give a Doc's layout to another with the same tokens."""
    _layouts[copy] = get_layout(doc)


def _stops(text: str, token_starts: np.ndarray) -> Iterator[int]:
    tokens = set(token_starts.tolist())
    for match in _FULL_STOP.finditer(text):
        before = text[max(match.start() - 4, 0) : match.start()]
        # The tokenizer keeps an abbreviation's full stop inside its token.
        if match.start() not in tokens and not before.isdigit():
            continue
        if not (match[1] or "").islower() or (match[0] == "." and before.isalpha()):
            yield match.end()


def _line_ends(text: str) -> Iterator[int]:
    """Line breaks end headlines, captions and adverts, unless the text is hard-wrapped."""
    lines = list(_LINE.finditer(text))
    breaks = list(zip(lines, lines[1:], strict=False))
    single = [text.count("\n", line.end(), following.start()) < 2 for line, following in breaks]
    wrapped = [
        len(line[0])
        for (line, following), is_single in zip(breaks, single, strict=True)
        if is_single and following[0][0].islower() and 30 <= len(line[0]) <= 140
    ]
    width = float(np.median(wrapped)) if wrapped and len(wrapped) * 4 >= sum(single) else None
    for (line, following), is_single in zip(breaks, single, strict=True):
        next_word = following[0].split(maxsplit=1)[0]
        is_full = width is not None and len(line[0]) + len(next_word) >= width * 0.9
        runs_on = line[0][-1] in ",，" or (next_word[0].islower() and line[0][-1].isalpha())
        if not (is_single and (is_full or runs_on)):
            yield line.end()


def _cut(cuts: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Token bounds between the cuts, without whitespace at their edges. An overlong stretch is cut evenly."""
    edges = sorted({0, len(words), *words.searchsorted(cuts).tolist()})
    firsts = []
    for start, end in zip(edges, edges[1:], strict=False):
        parts = -((start - end) // MAX_SENTENCE_TOKENS)
        firsts += [start + (end - start) * part // parts for part in range(parts)]
    bounds = np.array([*firsts, len(words)], dtype=np.int64)
    return np.stack([words[bounds[:-1]], words[bounds[1:] - 1] + 1], 1)
