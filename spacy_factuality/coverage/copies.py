"""Finds the articles that reprint an earlier one, as outlets do with wire copy."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

_RUN = 5
#: Copies share this much of the shorter text's runs of words, and this much of the longer one's.
#: The second bound keeps a long article apart from a short one that it quotes.
_OF_SHORTER, _OF_LONGER = 0.6, 0.3
#: They also share this much of a passage on the claim. Nothing else tells two briefs over one footer from one story
#: under two headlines.
_OF_PASSAGE = 0.5
#: A text is compared only with those that have one of its keys: the lowest hashes of each passage, and of the whole.
_PASSAGE_KEYS, _TEXT_KEYS = 8, 16
#: A key remembers only its latest originals, so a footer that all texts have brings each no more comparisons than this.
_HOLDERS = 8
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Fingerprint(NamedTuple):
    """The hashes of a text, and of each of its passages on a claim."""

    text: np.ndarray
    passages: list[np.ndarray]


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def hash_runs(text: str) -> np.ndarray:
    """The sorted hashes of a text's runs of five words, whatever their case and punctuation."""
    found = words(text) or [text]
    runs = (" ".join(found[start : start + _RUN]) for start in range(max(len(found) - _RUN + 1, 1)))
    return np.unique(np.fromiter((zlib.crc32(run.encode(errors="replace")) for run in runs), np.uint32))


def find_originals(fingerprints: Iterable[Fingerprint]) -> Iterator[int]:
    """For each text, the number of the earlier one that it copies, or else its own."""
    originals: dict[int, Fingerprint] = {}
    holders: dict[int, tuple[int, ...]] = {}
    for number, fingerprint in enumerate(fingerprints):
        keys = _keys(fingerprint)
        candidates = sorted({other for key in keys for other in holders.get(key, ())})
        original = next((other for other in candidates if _are_copies(fingerprint, originals[other])), number)
        if original == number:
            originals[number] = fingerprint
            for key in keys:
                holders[key] = (*holders.get(key, ()), number)[-_HOLDERS:]
        yield original


def _keys(fingerprint: Fingerprint) -> set[int]:
    """The hash of the whole text finds an exact copy, however common its parts are."""
    lowest = [fingerprint.text[:_TEXT_KEYS], *(passage[:_PASSAGE_KEYS] for passage in fingerprint.passages)]
    return {zlib.crc32(fingerprint.text.tobytes()), *np.concatenate(lowest).tolist()}


def _are_copies(first: Fingerprint, second: Fingerprint) -> bool:
    shorter, longer = sorted((first.text, second.text), key=len)
    if _shared(shorter, longer) < max(_OF_SHORTER * len(shorter), _OF_LONGER * len(longer)):
        return False
    return _repeats(first, second) or _repeats(second, first)


def _repeats(first: Fingerprint, second: Fingerprint) -> bool:
    """Whether the second has a passage of the first. One too short for a run is found only among its passages."""
    return any(
        _shared(passage, hashes) >= _OF_PASSAGE * len(passage)
        for passage in first.passages
        for hashes in ([second.text] if len(passage) > 1 else [second.text, *second.passages])
    )


def _shared(first: np.ndarray, second: np.ndarray) -> int:
    return int(np.count_nonzero(second.take(second.searchsorted(first), mode="clip") == first))
