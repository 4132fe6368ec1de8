"""Judge events in batches, and put each verdict in the form that a Doc stores."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from threadpoolctl import ThreadpoolController

from ..events.descriptions import clauses
from ..events.linking import chances
from ..events.tagged_text import DENY, RUMOUR
from ..results.labels import MENTION_LABELS
from ..results.stored import MAX_EVIDENCE, StoredVerdict
from .graphs import EventGraphs, concatenate
from .network import Thresholds, VerdictNetwork
from .nodes import build_graphs
from .scopes import Scope

_GRAPHS_A_BATCH = 512
_thread_pools = cache(ThreadpoolController)


@contextmanager
def inference() -> Iterator[None]:
    """NumPy and torch take turns on small arrays here, and NumPy's idle threads would spin on torch's cores."""
    with torch.no_grad(), _thread_pools().limit(limits=1, user_api="blas"):
        yield


class _Outcome(NamedTuple):
    """For `q` graphs of `s` sentence nodes. scores (q, 5). sentences, weights (q, s): each node's sentence, and the
    chance that it decided the verdict. bearing (q, s): whether it bears on the event."""

    scores: np.ndarray
    sentences: np.ndarray
    weights: np.ndarray
    bearing: np.ndarray


def judge(network: VerdictNetwork, scopes: Iterable[Scope], max_sentences: int | None) -> Iterator[list[StoredVerdict]]:
    """For each scope, the verdicts on its events."""
    waiting: list[tuple[Scope, EventGraphs]] = []
    for scope in scopes:
        waiting.append((scope, build_graphs(scope, max_sentences, network.thresholds.node)))
        if sum(len(graphs) for _, graphs in waiting) >= _GRAPHS_A_BATCH:
            yield from _judge_batch(network, waiting)
            waiting = []
    if waiting:
        yield from _judge_batch(network, waiting)


def _judge_batch(network: VerdictNetwork, batch: list[tuple[Scope, EventGraphs]]) -> Iterator[list[StoredVerdict]]:
    sentences, mentions, shifted = [], [], []
    sentence_count = mention_count = 0
    for scope, graphs in batch:
        text = scope.text
        # Of a long text, only the part that the scope covers is passed on. A gap stays a gap.
        rows = np.union1d(scope.sentences, (scope.sentences + 1).clip(max=len(text.sentences) - 1))
        sentences.append(text.sentence_means[rows])
        mentions.append(text.mention_means[scope.mentions])
        local = EventGraphs(
            rows.searchsorted(graphs.sentences) + sentence_count,
            np.where(graphs.mentions < 0, -1, scope.mentions.searchsorted(graphs.mentions) + mention_count),
            rows.searchsorted(graphs.homes) + sentence_count,
            graphs.sentence_features,
            graphs.mention_features,
        )
        shifted.append(local)
        sentence_count, mention_count = sentence_count + len(rows), mention_count + len(scope.mentions)
    judgement = network.verdicts(np.concatenate(sentences), np.concatenate(mentions), concatenate(shifted))
    scores = (judgement.logits / network.temperature).cpu().double().softmax(1).numpy()
    # A sentence's weight is the chance that it is the one that decided, given the verdict.
    weights = judgement.votes[np.arange(len(scores)), :, scores.argmax(1)].softmax(1).cpu().double().numpy()
    bearing = chances(judgement.bearing) > network.thresholds.dispute
    first = 0
    for scope, graphs in batch:
        events, nodes = slice(first, first + len(graphs)), slice(graphs.sentences.shape[1])
        outcome = _Outcome(scores[events], graphs.sentences, weights[events, nodes], bearing[events, nodes])
        yield _stored(scope, outcome, network.thresholds)
        first += len(graphs)


def _stored(scope: Scope, outcome: _Outcome, thresholds: Thresholds) -> list[StoredVerdict]:
    text, groups, (scores, sentences, weights, bearing) = scope.text, scope.groups, outcome
    layout, rows = text.layout, np.arange(len(groups))[:, None]
    owners = np.repeat(rows, [len(group) for group in groups])
    members = np.array([mention for group in groups for mention in sorted(group)], int)
    fine = text.scores[members]
    labels = np.column_stack([fine[:, :2], fine[:, 2:].sum(1)]).argmax(1)
    mentions: list[list] = [[] for _ in groups]
    for owner, bounds, label in zip(
        owners.tolist(), layout.to_characters(text.mentions[members]).tolist(), labels.tolist(), strict=True
    ):
        mentions[owner].append([*bounds, MENTION_LABELS[label] if text.tagged else ""])

    # A sentence that names the event speaks through its mention, and any other through its role.
    unnamed = bearing.copy()
    named_rows, named_slots = np.nonzero(sentences[owners] == text.homes[members, None])
    unnamed[owners[named_rows], named_slots] = False
    denied = (unnamed & (text.roles[sentences, DENY] > thresholds.dispute)).any(1) | (scores.argmax(1) == 1)
    denied[owners[fine[:, 1] > thresholds.dispute]] = True
    reported = (bearing & (text.roles[sentences, RUMOUR] > thresholds.dispute)).any(1)
    reported[owners[fine[:, 0] + fine[:, 2] > thresholds.dispute]] = True

    order = np.argsort(-weights, 1, kind="stable")[:, :MAX_EVIDENCE]
    ranked, heaviest = weights[rows, order].round(4), sentences[rows, order]
    kept = ranked >= np.minimum(thresholds.evidence, ranked[:, :1])
    evidence: list[list] = [[] for _ in groups]
    quoted = layout.to_characters(text.sentences[heaviest[kept]]).tolist()
    for owner, bounds, weight in zip(np.nonzero(kept)[0].tolist(), quoted, ranked[kept].tolist(), strict=True):
        evidence[owner].append([*bounds, weight])

    described = text.sentences[heaviest[:, 0]]
    described[[bool(group) for group in groups]] = clauses(text, [group[0] for group in groups if group])
    descriptions, disputed = layout.to_characters(described).tolist(), (denied & reported).tolist()
    return [
        StoredVerdict(
            scores=own, mentions=mentions[n], description=descriptions[n], disputed=disputed[n], evidence=evidence[n]
        )
        for n, own in enumerate(scores.tolist())
    ]
