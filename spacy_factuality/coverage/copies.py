"""Finds the articles that reprint an earlier one, as outlets do with wire copy."""

import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

_RUN = 5
#: Two texts are copies if they share this much of the shorter one's runs of words, and this much of the longer one's.
#: The second bound keeps a long article apart from a short one that it quotes.
_OF_SHORTER, _OF_LONGER = 0.6, 0.3
#: Texts are compared only if some of their lowest hashes agree, which spares comparing every pair.
_SKETCH, _AGREEING = 64, 4
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def fingerprint(text: str) -> np.ndarray:
    """The sorted hashes of a text's runs of five words, whatever their case and punctuation."""
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold()) or [text]
    runs = (" ".join(words[start : start + _RUN]) for start in range(max(len(words) - _RUN + 1, 1)))
    return np.unique(np.fromiter((zlib.crc32(run.encode(errors="replace")) for run in runs), np.uint32))


def find_originals(fingerprints: Iterable[np.ndarray]) -> Iterator[int]:
    """For each text, the number of the earlier one that it copies, or else its own."""
    originals: dict[int, np.ndarray] = {}
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for number, hashes in enumerate(fingerprints):
        sketch = hashes[:_SKETCH].tolist()
        agreeing = Counter(other for value in sketch for other in holders.get(value, ()))
        candidates = sorted(other for other, count in agreeing.items() if count >= min(_AGREEING, len(sketch)))
        original = next((other for other in candidates if _are_copies(hashes, originals[other])), number)
        if original == number:
            originals[number] = hashes
            for value in sketch:
                holders[value].append(number)
        yield original


def _are_copies(first: np.ndarray, second: np.ndarray) -> bool:
    shared = len(np.intersect1d(first, second, assume_unique=True))
    shorter, longer = sorted((len(first), len(second)))
    return shared >= _OF_SHORTER * shorter and shared >= _OF_LONGER * longer
