"""A text as this stage and the next see it: its vectors, its mentions and the roles of its sentences."""

from functools import cached_property

import numpy as np
import torch

from ..encoders.ranges import pool
from ..results.labels import ROLES, VERDICT_LABELS
from ..results.stored import Results
from ..text.layout import Layout
from .words import word_facts

#: How many tokens on either side of a mention stand for its arguments.
_ARGUMENT_TOKENS = 6
RUMOUR, DENY, UPDATE, OLD, JUNK = (ROLES.index(role) for role in ("rumour", "deny", "update", "old", "junk"))
_SETTLING = [ROLES.index(role) for role in ("confirm", "deny", "doubt", "update")]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(np.einsum("...i,...i->...", vectors, vectors) + 1e-8)[..., None]


class TaggedText:
    """Token vectors with the tagger's results or, without a tagger, with the (m, 2) token bounds of given mentions.

    For each sentence: `sentences` (its bounds), `roles`, `settles`, `sentence_means`, `sentence_vectors` (unit).
    For each mention: `mentions` (its bounds), `homes` (its sentence), `scores`, `salience`, `focus` (its share of its
    sentence's salience), `mention_means`, and `arguments` (2, m, 2), the bounds of the words before and after it.
    """

    def __init__(self, layout: Layout, vectors: np.ndarray, results: Results, given: np.ndarray | None) -> None:
        self.layout, self.vectors, self.sentences = layout, vectors, layout.sentences
        self.tagged = given is None
        if given is None:
            self.mentions = layout.to_tokens(results["mentions"]["bounds"])
            self.scores = np.array(results["mentions"]["scores"], np.float32).reshape(-1, len(VERDICT_LABELS))
            self.salience = np.array(results["mentions"]["salience"], np.float32)
            # The tagger read the text in its plain form, whose sentences may differ from this layout's.
            tagged = np.array(results["sentences"]["bounds"], int).reshape(-1, 2)
            own = (tagged[:, 0].searchsorted(layout.ends[self.sentences[:, 1] - 1]) - 1).clip(0)
            roles = results["sentences"]["roles"] or [[0] * len(ROLES)]
            self.roles = np.array(roles, np.float32)[own]
        else:
            self.mentions = given if len(self.sentences) else given[:0]
            self.scores = np.zeros((len(self.mentions), len(VERDICT_LABELS)), np.float32)
            self.salience = np.zeros(len(self.mentions), np.float32)
            self.roles = np.zeros((len(self.sentences), len(ROLES)), np.float32)
        facts = word_facts(layout.words)
        self.stems, self.content, self.names = facts.stems, facts.content, facts.names
        #: The tokens that end clauses, with one past either end of the text; and the tokens that are words.
        self.edges = np.concatenate([[-1], np.flatnonzero(facts.ends_clause), [len(layout.words)]])
        self.words = np.flatnonzero(layout.is_word) if layout.is_word.any() else np.arange(len(layout.words))
        self.homes = layout.sentence_of(self.mentions[:, 0])
        self.settles = self.roles[:, _SETTLING].max(1)
        weights = np.exp(self.salience.clip(-30, 30))
        self.focus = (weights / np.bincount(self.homes, weights)[self.homes]).astype(np.float32)

        (start, end), (home_start, home_end) = self.mentions.T, self.sentences[self.homes].T
        before = np.stack([np.maximum(start - _ARGUMENT_TOKENS, np.minimum(home_start, start)), start], 1)
        after = np.stack([end, np.minimum(end + _ARGUMENT_TOKENS, np.maximum(home_end, end))], 1)
        self.arguments = np.stack([before, after])
        means = pool(torch.from_numpy(vectors), np.concatenate([self.sentences, self.mentions, before, after])).numpy()
        self.sentence_means, mention_parts = means[: len(self.sentences)], means[len(self.sentences) :]
        parts = mention_parts.reshape(3, len(self.mentions), vectors.shape[1])
        self.mention_means, self.sentence_vectors = parts[0], unit(self.sentence_means)
        #: (4, m, width): a mention's vector; then it and its two arguments, less what the whole sentence shares.
        self.mention_vectors = unit(np.concatenate([parts[:1], parts - self.sentence_means[self.homes]]))

    @cached_property
    def topic_vector(self) -> np.ndarray:
        """What the text is about: its sentences, the early ones most, without its adverts."""
        return unit((1 - self.roles[:, JUNK]) / np.arange(1, len(self.roles) + 1) ** 0.5 @ self.sentence_vectors)
