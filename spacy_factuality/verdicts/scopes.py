"""The part of a text that a few events' graphs may draw on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..events.linking import BLOCK, Linking, chances
from ..events.network import EventNetwork
from ..events.pairs import pair_features
from ..events.tagged_text import TaggedText

#: In a long text, how many settling sentences from anywhere in it join each mention's own.
_FAR_SENTENCES = 2


@dataclass
class Scope:
    """`q` events to judge, and the `s` sentences and `m` mentions of a text that their graphs may hold.

    groups: the mentions that name each event, the best first. links (q, m): how surely each mention names it.
    homes (q,): a sentence that states it. prominence (q,): the chance that it is the main event.
    """

    text: TaggedText
    groups: list[list[int]]
    sentences: np.ndarray
    mentions: np.ndarray
    links: np.ndarray
    homes: np.ndarray
    prominence: np.ndarray


def scopes(network: EventNetwork, text: TaggedText, linking: Linking) -> Iterator[Scope]:
    """Scopes for all events, in order: at once or, in a long text, a few at a time over a part of it."""
    step = len(linking.groups) if linking.links is not None else BLOCK // 3
    for start in range(0, len(linking.groups), step):
        groups = linking.groups[start : start + step]
        leads = np.array([group[0] for group in groups if group], int)
        members = np.array([mention for group in groups for mention in group], int)
        if linking.links is not None:
            sentences, mentions = np.arange(len(text.sentences)), np.arange(len(text.mentions))
            links = linking.links[leads] if len(leads) else np.zeros((1, 0))
        else:
            foremost = [mention for group in groups for mention in group[:BLOCK]]
            sentences = _relevant_part(text, np.unique(text.homes[members]), np.unique(text.homes[foremost]))
            mentions = np.flatnonzero(np.isin(text.homes, sentences))
            links = chances(network.link(pair_features(text, leads, mentions)))
        links[np.repeat(np.arange(len(groups)), [len(group) for group in groups]), mentions.searchsorted(members)] = 1
        homes = text.homes[leads] if len(leads) else np.zeros(1, int)
        yield Scope(
            text=text,
            groups=groups,
            sentences=sentences,
            mentions=mentions,
            links=links.astype(np.float32),
            homes=homes,
            prominence=linking.prominence[start : start + step],
        )


def scope_of(network: EventNetwork, text: TaggedText, linking: Linking, mentions: list[int]) -> Scope:
    """The scope of the one event that some mentions name."""
    group = sorted(mentions, key=lambda mention: -linking.shares[mention])
    own = replace(linking, groups=[group], prominence=linking.shares[group].sum(keepdims=True))
    return next(scopes(network, text, own))


def _relevant_part(text: TaggedText, homes: np.ndarray, foremost: np.ndarray) -> np.ndarray:
    """The homes, their neighbours, and for each of the foremost the likest sentences that confirm, deny or correct."""
    settling = np.flatnonzero(text.settles > 0.3)
    likeness = text.sentence_vectors[foremost] @ text.sentence_vectors[settling].T
    if len(settling) > _FAR_SENTENCES:
        settling = settling[np.argpartition(-likeness, _FAR_SENTENCES, 1)[:, :_FAR_SENTENCES]]
    sentences = np.concatenate([homes - 1, homes, homes + 1, homes + 2, settling.ravel()])
    return np.unique(sentences.clip(0, len(text.sentences) - 1))
