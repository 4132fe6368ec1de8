"""One graph for each event in question, over the sentences that are most relevant to it, wherever they stand."""

from dataclasses import dataclass

import numpy as np

from ...nn.event_graph import EventGraphs
from .pairs import stack
from .reading import JUNK, OLD, UPDATE, Reading
from .words import shared_words

#: A mention that is linked to the event with less than this gets no node.
_MIN_LINK = 0.1


@dataclass
class Questions:
    """`q` events to judge, and the `s` sentences and `m` mentions of a text that their graphs may hold.

    links (q, m): how surely each mention names the event. homes (q,): a sentence that states it.
    prominence (q,): the chance that it is the main event.
    """

    sentences: np.ndarray
    mentions: np.ndarray
    links: np.ndarray
    homes: np.ndarray
    prominence: np.ndarray


def build_graphs(reading: Reading, questions: Questions, max_sentences: int | None) -> EventGraphs:
    sentences, links = questions.sentences, questions.links
    count, rows = len(links), np.arange(len(links))[:, None]
    homes = sentences.searchsorted(reading.homes[questions.mentions])
    scores, focus = reading.scores[questions.mentions], reading.focus[questions.mentions]
    roles = reading.roles[sentences]

    # A sentence speaks of the event through its best-linked mention.
    weights = np.concatenate([np.ones_like(focus[None]), focus[None], scores.T])
    named = np.zeros((len(weights), count, len(sentences)), np.float32)
    held, firsts = np.unique(homes, return_index=True)
    if len(held):
        named[:, :, held] = np.maximum.reduceat(links * weights[:, None], firsts, axis=2)
    stating = reading.sentence_vectors[questions.homes]
    likeness = stating @ reading.sentence_vectors[sentences].T
    shared, size, _ = shared_words(
        reading.content, reading.sentences[questions.homes], reading.content, reading.sentences[sentences]
    )
    overlap = shared / np.maximum(size, 1)
    closeness = np.maximum(named[0], 0.5 * (likeness + overlap))
    follows = np.diff(sentences, prepend=-2) == 1
    before = np.roll(named, 1, 2) * follows
    near_before, near_after = np.roll(closeness, 1, 1) * follows, np.roll(closeness * follows, -1, 1)

    settling = reading.settles[sentences] * (0.4 + np.maximum(closeness, near_before))
    relevance = named[0] + closeness + 0.3 * near_before + settling - roles[:, JUNK]
    chosen = np.sort(np.argsort(-relevance, 1, kind="stable")[:, :max_sentences], 1)

    own, labels = _sentence_features(reading, sentences, homes, scores * focus[:, None])
    total, strongest = links.sum(1, keepdims=True), links.max(1, keepdims=True, initial=0)
    sharpened = (links / (strongest + 0.01)) ** 6
    attention = (closeness.clip(0) + 0.1) ** 2 * (1 - 0.9 * roles[:, JUNK])
    tone = attention @ np.column_stack([roles[:, :5], labels[:, :3]]) / attention.sum(1, keepdims=True)
    of_event = [
        *(links @ scores / (total + 0.1)).T[:, :, None],
        *(sharpened @ scores / (sharpened.sum(1, keepdims=True) + 0.01)).T[:, :, None],
        *(3 * tone).T[:, :, None],
        strongest,
        np.log1p(total).clip(max=2),
        questions.prominence[:, None],
        (stating @ reading.topic_vector)[:, None],
        0,
    ]
    relative = likeness - likeness.max(1, keepdims=True)
    later = np.maximum.accumulate(named[0, :, ::-1], 1)[:, ::-1]
    of_pair = [*named, *before[:4], 2 * likeness, 2 * relative, overlap, near_before, near_after, 0, 0]
    of_pair += [np.maximum.accumulate(before[0], 1), later - named[0], (named[0] / (strongest + 0.01)) ** 3]
    of_pair += [0]
    sentence_features = np.concatenate([stack(of_pair + of_event, likeness.shape)[rows, chosen], own[chosen]], 2)

    most = None if max_sentences is None else max(max_sentences // 2, 1)
    most = min(most or links.shape[1], int((links >= _MIN_LINK).sum(1).max()))
    best = np.argsort(-links, 1, kind="stable")[:, :most]
    strength, home = links[rows, best], homes[best]
    columns = [strength, focus[best], likeness[rows, home], overlap[rows, home], questions.prominence[:, None]]
    columns.append(sharpened[rows, best])
    mention_features = [stack(columns, best.shape), scores[best], scores[best] * strength[..., None], roles[home]]
    return EventGraphs(
        sentences=sentences[chosen],
        mentions=np.where(strength >= _MIN_LINK, questions.mentions[best], -1),
        homes=sentences[home],
        sentence_features=sentence_features,
        mention_features=np.concatenate(mention_features, 2, dtype=np.float32),
    )


def _sentence_features(
    reading: Reading, sentences: np.ndarray, homes: np.ndarray, news: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What a sentence is, whatever the event: its roles and its predecessor's, the label of its news, its place.
    Also that label alone."""
    count, roles = len(reading.sentences), reading.roles[sentences]
    labels = np.zeros((len(sentences), news.shape[1]), np.float32)
    np.add.at(labels, homes, news)
    columns = [
        roles,
        reading.roles[sentences - 1] * (sentences > 0)[:, None],
        labels,
        np.maximum.accumulate(roles[:, [UPDATE, OLD]]),
        1 / (1 + sentences),
        (sentences + 1) / count,
        np.full(len(sentences), min(np.log(count) / 3, 1.5)),
        np.log(np.diff(reading.sentences[sentences])) / 3,
        reading.sentence_vectors[sentences] @ reading.topic_vector,
    ]
    return np.column_stack(columns).astype(np.float32), labels
