"""A text as the claim reader sees it, and how the words of a claim match each of its sentences."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..encoders.columns import Columns
from ..encoders.ranges import expand, pool
from ..text.normalise import normalise, overlapping
from ..text.sentences import sentence_bounds
from .meanings import Meanings

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]{1,40}")
_STEM_LETTERS = 5
#: A longer sentence is cut evenly. In UTF-8 bytes, which follow word pieces in any script better than characters do.
_LONGEST_SENTENCE = 700

WORD_FEATURES = Columns(
    "rarity",
    "length",
    "capital",
    "digit",
    "has_meaning",
    "best_likeness",
    "best_meaning",
    "stem_found",
    "word_found",
    "spread",
)
MATCH_FEATURES = Columns(
    "likeness", "meaning", "meaning_behind_best", "same_stem", "same_word", "likeness_behind_best", "pair_follows"
)
SENTENCE_FEATURES = Columns("first", "early", "place", "last", "length", "question", "quote", "count")


@dataclass
class WordTypes:
    """Word types in lower case: their stems, their rarity (n,), and unit vectors from the model's embeddings and from
    the table of meanings."""

    types: list[str]
    stems: np.ndarray
    rarity: Tensor
    embedded: Tensor
    meanings: Tensor


@dataclass
class Match:
    """A claim's `w` words against `s` sentences: meanings (w, width), words (w, features), pairs (w, s, features)."""

    meanings: Tensor
    words: Tensor
    pairs: Tensor


class Lexicon:
    """Word pieces and static word vectors."""

    def __init__(self, tokenizer: Any, embeddings: Tensor, meanings: Meanings) -> None:
        self.tokenizer, self.embeddings, self.meanings = tokenizer, embeddings, meanings
        self.centre = embeddings[:: max(len(embeddings) // 2000, 1)].float().mean(0)

    def pieces(self, texts: list[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

    def words(self, types: list[str]) -> WordTypes:
        pieces = [ids or [0] for ids in self.pieces(types)]
        ids, bounds = torch.tensor([number for own in pieces for number in own]), _ranges(list(map(len, pieces)))
        # A tokenizer numbers its pieces from the commonest, and a word's rare pieces say most about it.
        rarity = (ids / 250).clamp(min=1).log()[:, None] / 5 + 0.01
        distinct, places = ids.unique(return_inverse=True)
        table = (self.embeddings[distinct].float() - self.centre).cpu()
        vectors = functional.embedding_bag(
            places, table, torch.as_tensor(bounds[:, 0]), mode="sum", per_sample_weights=rarity[:, 0]
        )
        stems = np.array([_stem(word) for word in types])
        return WordTypes(
            types, stems, pool(rarity, bounds, "max")[:, 0], functional.normalize(vectors), self.meanings(types)
        )


class IndexedText:
    """For each sentence: `bounds` (offsets in the user's text), `pieces`, `meanings` and `features`."""

    def __init__(self, text: str, lang: str, lexicon: Lexicon) -> None:
        plain, self.original, self.lexicon = normalise(text, lang), text, lexicon
        bounds = [part for whole in sentence_bounds(plain.text, lang) for part in _parts(plain.text, *whole)]
        sentences = [plain.text[start:end] for start, end in bounds]
        self.bounds, self.pieces = plain.to_original(bounds), lexicon.pieces(sentences)
        if not sentences:
            return
        numbers: dict[str, int] = {}
        tokens = [[numbers.setdefault(word.lower(), len(numbers)) for word in words_of(own)] for own in sentences]
        self.words = lexicon.words(list(numbers))
        self._numbers, self._ranges = numbers, _ranges(list(map(len, tokens)))
        self._tokens = torch.tensor([number for own in tokens for number in own])
        offsets, weights = torch.as_tensor(self._ranges[:, 0]), self.words.rarity[self._tokens] + 0.05
        self.meanings = functional.normalize(
            functional.embedding_bag(self._tokens, self.words.meanings, offsets, mode="sum", per_sample_weights=weights)
        )
        self.features = _sentence_features(sentences, tokens)

    def match(self, claim: str) -> Match:
        written = words_of(claim)
        words = self.lexicon.words([word.lower() for word in written])
        own = torch.tensor([self._numbers.get(word, -1) for word in words.types])
        likeness = (self.words.embedded @ words.embedded.T).clamp(0, 0.6) / 0.3
        same_stem = torch.as_tensor(self.words.stems[:, None] == words.stems)[self._tokens]
        follows = same_stem & functional.pad(same_stem, (1, 0, 1, 0))[:-1, :-1]
        meaning = 2 * (self.words.meanings @ words.meanings.T)
        by_token = likeness[self._tokens], meaning[self._tokens], same_stem, self._tokens[:, None] == own, follows
        alike, akin, stem, word, pair = (pool(part.float(), self._ranges, "max").T for part in by_token)
        pairs = {
            "likeness": alike,
            "meaning": akin,
            "meaning_behind_best": 2 * (akin - akin.amax(1, keepdim=True)),
            "same_stem": stem,
            "same_word": word,
            "likeness_behind_best": 2 * (alike - alike.amax(1, keepdim=True)),
            "pair_follows": pair,
        }
        facts = {
            "rarity": words.rarity,
            "length": torch.tensor([min(len(word), 12) / 6 for word in written]),
            "capital": torch.tensor([float(word[0].isupper()) for word in written]),
            "digit": torch.tensor([float(word[0].isdigit()) for word in written]),
            "best_likeness": alike.amax(1),
            "has_meaning": words.meanings.any(1),
            "best_meaning": akin.amax(1),
            "stem_found": stem.amax(1),
            "word_found": word.amax(1),
            "spread": stem.sum(1).log1p().clamp(max=3) / 2,
        }
        columns = WORD_FEATURES.stack((len(written),), facts), MATCH_FEATURES.stack(alike.shape, pairs)
        return Match(words.meanings, *map(torch.as_tensor, columns))

    def sentences_at(self, ranges: list[list[int]]) -> list[int]:
        """The sentences that the ranges of the user's text overlap, in the order of the ranges."""
        return list(dict.fromkeys(expand(overlapping(self.bounds[:, 0], self.bounds[:, 1], ranges))[1].tolist()))


def stems_of(text: str) -> set[str]:
    return {_stem(word.lower()) for word in _WORD.findall(text)}


def words_of(text: str) -> list[str]:
    return _WORD.findall(text) or ["."]


def _stem(word: str) -> str:
    letters = word if word.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word))
    return letters if letters.isdigit() else re.sub(r"(?<=...)(ing|ed|es|e|s)$", "", letters)[:_STEM_LETTERS]


def _ranges(lengths: list[int]) -> np.ndarray:
    ends = np.cumsum(lengths)
    return np.stack([ends - lengths, ends], 1)


def _parts(text: str, start: int, end: int) -> list[tuple[int, int]]:
    count = -(-len(text[start:end].encode(errors="replace")) // _LONGEST_SENTENCE)
    even = [start + (end - start) * part // count for part in range(1, count)]
    cuts = [start, *(max(text.find(" ", cut, cut + 30) + 1, cut) for cut in even), end]
    return [(first, first + max(len(text[first:last].rstrip()), 1)) for first, last in pairwise(cuts)]


def _sentence_features(sentences: list[str], tokens: list[list[int]]) -> Tensor:
    places = torch.arange(len(sentences), dtype=torch.float32)
    features = {
        "first": (places == 0).float(),
        "early": 2 / (2 + places),
        "place": places / len(places),
        "last": 1 / (len(places) - places),
        "length": torch.tensor([float(len(own)) for own in tokens]).log() / 3,
        "question": torch.tensor([float("?" in sentence) for sentence in sentences]),
        "quote": torch.tensor([float(bool(re.search('["“”«»]', sentence))) for sentence in sentences]),
        "count": torch.full_like(places, min(len(places), 30)).log() / 3,
    }
    return torch.as_tensor(SENTENCE_FEATURES.stack(places.shape, features))
