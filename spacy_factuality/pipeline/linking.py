"""Group a text's mentions into events, and find the main one."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor

from ..nn.document_head import DocumentHead
from .features.pairs import pair_features
from .features.reading import JUNK, Reading
from .features.salience import echoes, salience_features

#: Mentions are compared in blocks of this many, so that time grows in line with the text.
BLOCK = 192
SAME_EVENT = 0.4


@dataclass
class Events:
    """groups: each event's mentions, the most salient first; the main event comes first, the rest in text order.
    prominence: each event's chance of being the main one. shares: each mention's part of that; candidates: its
    features. links (m, m): the linker's scores, where the text is one block."""

    groups: list[list[int]]
    prominence: np.ndarray
    shares: np.ndarray
    candidates: np.ndarray
    links: np.ndarray | None


def chances(logits: Tensor) -> np.ndarray:
    return logits.detach().sigmoid().cpu().numpy()


def find_events(head: DocumentHead, reading: Reading, *, link: bool = True) -> Events:
    """Without `link`, all mentions are taken to name one event."""
    count = len(reading.mentions)
    support = np.zeros((count, 3), np.float32)
    if not link or not count:
        even, links = np.ones(count) / max(count, 1), np.zeros((count, count))
        return Events([list(range(count))], np.ones(1), even, salience_features(reading, support), links)

    # In a long text, a second round compares mentions with like triggers, however far apart they are.
    orders = [np.arange(count), np.argsort(reading.stems[reading.mentions[:, 1] - 1], kind="stable")]
    group_of = [[number] for number in range(count)]
    weights = echoes(reading)
    for order in orders[: 1 + (count > BLOCK)]:
        for block in np.array_split(order, -(-count // BLOCK)):
            links = chances(head.link(pair_features(reading, block, block)))
            links = (links + links.T) / 2
            np.fill_diagonal(links, 0)
            support[block] = np.maximum(support[block], links @ weights[block])
            _merge(group_of, block.tolist(), links)

    candidates = salience_features(reading, support)
    logits = head.rank(candidates, reading.mention_means).detach().cpu().numpy().astype(float)
    logits -= 50 * (reading.roles[reading.homes, JUNK] > 0.5)
    weight = np.exp(logits - logits.max())
    shares = (weight / weight.sum()).tolist()
    distinct = {id(group): group for group in group_of}.values()
    groups = [sorted(group, key=shares.__getitem__, reverse=True) for group in distinct]
    prominence = [sum(shares[number] for number in group) for group in groups]
    main = int(np.argmax(prominence))
    groups.insert(0, groups.pop(main))
    prominence.insert(0, prominence.pop(main))
    return Events(groups, np.array(prominence), np.array(shares), candidates, links if count <= BLOCK else None)


def _merge(group_of: list[list[int]], block: list[int], links: np.ndarray) -> None:
    """Join groups, the surest link first, where their mentions in this block are linked on average."""
    rows, columns = np.nonzero(np.triu(links > SAME_EVENT))
    order = np.argsort(-links[rows, columns], kind="stable")
    place = {mention: number for number, mention in enumerate(block)}
    refused = set()
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        group, other = group_of[block[row]], group_of[block[column]]
        if group is other or (state := (group[0], len(group), other[0], len(other))) in refused:
            continue
        here, there = ([place[mention] for mention in members if mention in place] for members in (group, other))
        if len(here) + len(there) > 2 and links[here][:, there].mean() <= SAME_EVENT:
            refused.add(state)
            continue
        group += other
        for mention in other:
            group_of[mention] = group
