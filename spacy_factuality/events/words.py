"""Word overlap between stretches of text."""

import re
import struct
import unicodedata
import zlib
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..encoders.ranges import expand
from ..text.languages import stop_words

_ENDING = re.compile(r"(?<=...)(ing|ed|es|e|s)$")
_CLAUSE_EDGES = frozenset([*',;:()"“”«»—–，；：、.!?。！？…¿¡', "--"])


@cache
def _stop_words() -> frozenset[str]:
    return stop_words("xx") | stop_words("zh")


class WordFacts(NamedTuple):
    """For each word: a hash of its stem; the same for a content word, and for a name or number, else 0."""

    stems: np.ndarray
    content: np.ndarray
    names: np.ndarray
    ends_clause: np.ndarray


def word_facts(words: list[str]) -> WordFacts:
    return WordFacts(*np.frombuffer(b"".join(map(_packed_facts, words)), np.int64).reshape(-1, 4).T)


@lru_cache(maxsize=20_000)
def _packed_facts(word: str) -> bytes:
    lower = unicodedata.normalize("NFKC", word).lower()
    stem = zlib.crc32(_ENDING.sub("", lower)[:5].encode(errors="replace")) + 1
    is_content = word[0].isalnum() and lower not in _stop_words()
    is_name = is_content and (word[0].isupper() or word[0].isdigit())
    return struct.pack("4q", stem, stem * is_content, stem * is_name, word in _CLAUSE_EDGES)


def shared_words(
    stems: np.ndarray, bounds: np.ndarray, other_bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For (a, 2) and (b, 2) token ranges over a text's stems, where 0 is skipped: how many stems each pair shares
    (a, b), and how many each range has, (a, 1) and (1, b)."""
    owners, tokens = expand(bounds)
    other_owners, other_tokens = expand(other_bounds)
    known, columns = np.unique(np.concatenate([[0], stems[tokens], stems[other_tokens]]), return_inverse=True)
    count, total = len(bounds), len(bounds) + len(other_bounds)
    rows, columns = np.concatenate([owners, other_owners + count]), columns[1:]
    cells = np.sort((rows * len(known) + columns)[columns > 0])
    sizes = np.bincount(cells[np.diff(cells, prepend=-1) > 0] // len(known), minlength=total).astype(np.float32)
    # Only the first ranges' stems get a column: the others may cover a long text, with all of its vocabulary.
    wanted = np.zeros(len(known), bool)
    wanted[columns[: len(owners)]] = True
    wanted[0] = False
    bags = np.zeros((total, wanted.sum() + 1), np.float32)
    bags[rows, (wanted.cumsum() * wanted)[columns]] = 1
    return bags[:count, 1:] @ bags[count:, 1:].T, sizes[:count, None], sizes[None, count:]
