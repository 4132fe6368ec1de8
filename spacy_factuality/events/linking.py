"""Group a text's mentions into events, and find the main one."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor

from .network import EventNetwork
from .pairs import pair_features
from .salience import candidate_features, echoes
from .tagged_text import JUNK, TaggedText

#: Mentions are compared in blocks of this many, so that time grows in line with the text.
BLOCK = 192


@dataclass
class Linking:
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


def link_mentions(network: EventNetwork, text: TaggedText, *, link: bool = True) -> Linking:
    """Without `link`, all mentions are taken to name one event."""
    count = len(text.mentions)
    support = np.zeros((count, 3), np.float32)
    if not link or not count:
        even, links = np.ones(count) / max(count, 1), np.zeros((count, count))
        return Linking([list(range(count))], np.ones(1), even, candidate_features(text, support), links)

    # In a long text, a second round compares mentions with like triggers, however far apart they are.
    orders = [np.arange(count), np.argsort(text.stems[text.mentions[:, 1] - 1], kind="stable")]
    group_of = [[number] for number in range(count)]
    weights = echoes(text)
    for order in orders[: 1 + (count > BLOCK)]:
        for block in np.array_split(order, -(-count // BLOCK)):
            links = chances(network.link(pair_features(text, block, block)))
            links = (links + links.T) / 2
            np.fill_diagonal(links, 0)
            support[block] = np.maximum(support[block], links @ weights[block])
            _merge(group_of, block.tolist(), links, network.link_threshold)

    candidates = candidate_features(text, support)
    logits = network.rank(candidates, text.mention_means).detach().cpu().numpy().astype(float)
    logits -= 50 * (text.roles[text.homes, JUNK] > 0.5)
    weight = np.exp(logits - logits.max())
    shares = (weight / weight.sum()).tolist()
    distinct = {id(group): group for group in group_of}.values()
    groups = [sorted(group, key=shares.__getitem__, reverse=True) for group in distinct]
    prominence = [sum(shares[number] for number in group) for group in groups]
    main = int(np.argmax(prominence))
    groups.insert(0, groups.pop(main))
    prominence.insert(0, prominence.pop(main))
    return Linking(groups, np.array(prominence), np.array(shares), candidates, links if count <= BLOCK else None)


def _merge(group_of: list[list[int]], block: list[int], links: np.ndarray, threshold: float) -> None:
    """Join groups, the surest link first, where their mentions in this block are linked on average."""
    rows, columns = np.nonzero(np.triu(links > threshold))
    order = np.argsort(-links[rows, columns], kind="stable")
    place = {mention: number for number, mention in enumerate(block)}
    refused = set()
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        group, other = group_of[block[row]], group_of[block[column]]
        if group is other or (state := (group[0], len(group), other[0], len(other))) in refused:
            continue
        here, there = ([place[mention] for mention in members if mention in place] for members in (group, other))
        if len(here) + len(there) > 2 and links[here][:, there].mean() <= threshold:
            refused.add(state)
            continue
        group += other
        for mention in other:
            group_of[mention] = group
