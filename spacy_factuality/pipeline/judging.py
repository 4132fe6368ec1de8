"""Answer questions in batches, and put each answer in the form that a Doc stores."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..labels import MENTION_LABELS
from ..nn.document_head import DocumentHead
from ..nn.event_graph import EventGraphs, concatenate
from .features.graphs import Questions, build_graphs
from .features.reading import DENY, RUMOUR, Reading
from .linking import chances

Event = dict[str, Any]
#: A text, questions about it, and for each question the mentions that name its event, the best first.
Case = tuple[Reading, Questions, list[list[int]]]

_GRAPHS_A_BATCH = 512
_MAX_EVIDENCE, _MIN_WEIGHT = 5, 0.02
_CLAUSE_REACH = 14


def judge(head: DocumentHead, cases: Iterable[Case], max_sentences: int | None) -> Iterator[list[Event]]:
    """The events of each case."""
    waiting: list[tuple[Case, EventGraphs]] = []
    for case in cases:
        waiting.append((case, build_graphs(case[0], case[1], max_sentences)))
        if sum(len(graphs) for _, graphs in waiting) >= _GRAPHS_A_BATCH:
            yield from _judge_batch(head, waiting)
            waiting = []
    if waiting:
        yield from _judge_batch(head, waiting)


def _judge_batch(head: DocumentHead, batch: list[tuple[Case, EventGraphs]]) -> Iterator[list[Event]]:
    sentences, mentions, shifted = [], [], []
    sentence_count = mention_count = 0
    for (reading, questions, _), graphs in batch:
        # Of a long text, only the part that the questions cover is passed on. A gap stays a gap.
        rows = np.union1d(questions.sentences, (questions.sentences + 1).clip(max=len(reading.sentences) - 1))
        sentences.append(reading.sentence_means[rows])
        mentions.append(reading.mention_means[questions.mentions])
        local = EventGraphs(
            rows.searchsorted(graphs.sentences) + sentence_count,
            np.where(graphs.mentions < 0, -1, questions.mentions.searchsorted(graphs.mentions) + mention_count),
            rows.searchsorted(graphs.homes) + sentence_count,
            graphs.sentence_features,
            graphs.mention_features,
        )
        shifted.append(local)
        sentence_count, mention_count = sentence_count + len(rows), mention_count + len(questions.mentions)
    judgement = head.verdicts(np.concatenate(sentences), np.concatenate(mentions), concatenate(shifted))
    scores = (judgement.logits / head.temperature).cpu().double().softmax(1).numpy()
    # A sentence's weight is the chance that it is the one that decided, given the verdict.
    weights = judgement.votes[np.arange(len(scores)), :, scores.argmax(1)].softmax(1).cpu().double().numpy()
    bearing = chances(judgement.bearing) > 0.5
    first = 0
    for (reading, _, groups), graphs in batch:
        own = slice(first, first + len(graphs)), slice(graphs.sentences.shape[1])
        yield _events(reading, groups, graphs.sentences, scores[own[0]], weights[own], bearing[own])
        first += len(graphs)


def _events(
    reading: Reading,
    groups: list[list[int]],
    sentences: np.ndarray,
    scores: np.ndarray,
    weights: np.ndarray,
    bearing: np.ndarray,
) -> list[Event]:
    layout, rows = reading.layout, np.arange(len(groups))[:, None]
    owners = np.repeat(rows, [len(group) for group in groups])
    members = np.array([mention for group in groups for mention in sorted(group)], int)
    fine = reading.scores[members]
    labels = np.column_stack([fine[:, :2], fine[:, 2:].sum(1)]).argmax(1)
    mentions: list[list] = [[] for _ in groups]
    for owner, bounds, label in zip(
        owners.tolist(), layout.to_characters(reading.mentions[members]).tolist(), labels.tolist(), strict=True
    ):
        mentions[owner].append([*bounds, MENTION_LABELS[label] if reading.tagged else ""])

    # A sentence that names the event speaks through its mention, and any other through its role.
    unnamed = bearing.copy()
    named_rows, named_slots = np.nonzero(sentences[owners] == reading.homes[members, None])
    unnamed[owners[named_rows], named_slots] = False
    denied = (unnamed & (reading.roles[sentences, DENY] > 0.5)).any(1) | (scores.argmax(1) == 1)
    denied[owners[fine[:, 1] > 0.5]] = True
    reported = (bearing & (reading.roles[sentences, RUMOUR] > 0.5)).any(1)
    reported[owners[fine[:, 0] + fine[:, 2] > 0.5]] = True

    order = np.argsort(-weights, 1, kind="stable")[:, :_MAX_EVIDENCE]
    ranked, heaviest = weights[rows, order].round(4), sentences[rows, order]
    kept = ranked >= np.minimum(_MIN_WEIGHT, ranked[:, :1])
    evidence: list[list] = [[] for _ in groups]
    quoted = layout.to_characters(reading.sentences[heaviest[kept]]).tolist()
    for owner, bounds, weight in zip(np.nonzero(kept)[0].tolist(), quoted, ranked[kept].tolist(), strict=True):
        evidence[owner].append([*bounds, weight])

    clauses = reading.sentences[heaviest[:, 0]]
    clauses[[bool(group) for group in groups]] = _clauses(reading, [group[0] for group in groups if group])
    columns = scores.tolist(), mentions, layout.to_characters(clauses).tolist(), (denied & reported).tolist(), evidence
    keys = ("scores", "mentions", "description", "disputed", "evidence")
    return [dict(zip(keys, values, strict=True)) for values in zip(*columns, strict=True)]


def _clauses(reading: Reading, leads: list[int]) -> np.ndarray:
    """The token bounds of the words around each mention, up to punctuation. A clause that the mention opens has its
    subject further back, so it takes in the clause before."""
    (start, end), (first, last) = reading.mentions[leads].T, reading.sentences[reading.homes[leads]].T
    edges = reading.edges
    left = np.maximum(edges[edges.searchsorted(np.maximum(start - 2, 0)) - 1] + 1, first)
    right = np.minimum(edges[edges.searchsorted(end)], last)
    left, right = np.maximum(left, start - _CLAUSE_REACH), np.minimum(right, end + _CLAUSE_REACH)
    words = reading.words
    left = words[words.searchsorted(left).clip(max=len(words) - 1)]
    right = np.minimum(words[words.searchsorted(right) - 1] + 1, right)
    return np.stack([np.minimum(left, start), np.maximum(right, end)], 1)
