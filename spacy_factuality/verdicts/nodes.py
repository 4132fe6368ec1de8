"""One graph for each event, over the sentences that are most relevant to it, wherever they stand."""

import numpy as np

from ..encoders.columns import UNUSED, Columns
from ..events.tagged_text import JUNK, OLD, UPDATE, TaggedText
from ..events.words import shared_words
from ..results.labels import ROLES, VERDICT_LABELS
from .graphs import EventGraphs
from .scopes import Scope

#: A sentence speaks of an event through its best-linked mention: the link, alone and times each of these.
_NAMING = ("link", "focus", *VERDICT_LABELS)
_FOR_EVENT = Columns(
    ("named", _NAMING),
    ("named_just_before", _NAMING[:4]),
    "likeness",
    "likeness_behind_best",
    "overlap",
    "closeness_before",
    "closeness_after",
    *[UNUSED] * 2,
    "named_earlier",
    "named_later",
    "names_best",
    UNUSED,
    ("event_score", VERDICT_LABELS),
    ("event_score_of_best", VERDICT_LABELS),
    ("event_tone", (*ROLES[:5], *VERDICT_LABELS[:3])),
    "event_best_link",
    "event_mentions",
    "event_prominence",
    "event_on_topic",
    UNUSED,
)
_FOR_ANY_EVENT = Columns(
    ("role", ROLES),
    ("previous_role", ROLES),
    ("news", VERDICT_LABELS),
    ("so_far", ("update", "old")),
    "earliness",
    "place",
    "text_length",
    "length",
    "on_topic",
)
SENTENCE_NODE = Columns(*_FOR_EVENT.names, *_FOR_ANY_EVENT.names)
MENTION_NODE = Columns(
    "link",
    "focus",
    "likeness",
    "overlap",
    "event_prominence",
    "is_best",
    ("score", VERDICT_LABELS),
    ("linked_score", VERDICT_LABELS),
    ("role", ROLES),
)


def build_graphs(scope: Scope, max_sentences: int | None, node_threshold: float) -> EventGraphs:
    """A mention that is linked to the event with less than `node_threshold` gets no node."""
    text, sentences, links = scope.text, scope.sentences, scope.links
    rows = np.arange(len(links))[:, None]
    homes = sentences.searchsorted(text.homes[scope.mentions])
    scores, focus, roles = text.scores[scope.mentions], text.focus[scope.mentions], text.roles[sentences]

    weights = np.concatenate([np.ones_like(focus[None]), focus[None], scores.T])
    named = np.zeros((len(_NAMING), len(links), len(sentences)), np.float32)
    held, firsts = np.unique(homes, return_index=True)
    if len(held):
        named[:, :, held] = np.maximum.reduceat(links * weights[:, None], firsts, axis=2)
    stating = text.sentence_vectors[scope.homes]
    likeness = stating @ text.sentence_vectors[sentences].T
    shared, size, _ = shared_words(text.content, text.sentences[scope.homes], text.sentences[sentences])
    overlap = shared / np.maximum(size, 1)
    closeness = np.maximum(named[0], 0.5 * (likeness + overlap))
    follows = np.diff(sentences, prepend=-2) == 1
    before = np.roll(named, 1, 2) * follows
    near_before, near_after = np.roll(closeness, 1, 1) * follows, np.roll(closeness * follows, -1, 1)

    settling = text.settles[sentences] * (0.4 + np.maximum(closeness, near_before))
    relevance = named[0] + closeness + 0.3 * near_before + settling - roles[:, JUNK]
    chosen = np.sort(np.argsort(-relevance, 1, kind="stable")[:, :max_sentences], 1)

    news = np.zeros((len(sentences), len(VERDICT_LABELS)), np.float32)
    np.add.at(news, homes, scores * focus[:, None])
    total, strongest = links.sum(1, keepdims=True), links.max(1, keepdims=True, initial=0)
    sharpened = (links / (strongest + 0.01)) ** 6
    attention = (closeness.clip(0) + 0.1) ** 2 * (1 - 0.9 * roles[:, JUNK])
    tone = attention @ np.column_stack([roles[:, :5], news[:, :3]]) / attention.sum(1, keepdims=True)
    for_event = {
        "named": named,
        "named_just_before": before[:4],
        "likeness": 2 * likeness,
        "likeness_behind_best": 2 * (likeness - likeness.max(1, keepdims=True)),
        "overlap": overlap,
        "closeness_before": near_before,
        "closeness_after": near_after,
        "named_earlier": np.maximum.accumulate(before[0], 1),
        "named_later": np.maximum.accumulate(named[0, :, ::-1], 1)[:, ::-1] - named[0],
        "names_best": (named[0] / (strongest + 0.01)) ** 3,
        "event_score": (links @ scores / (total + 0.1)).T[:, :, None],
        "event_score_of_best": (sharpened @ scores / (sharpened.sum(1, keepdims=True) + 0.01)).T[:, :, None],
        "event_tone": (3 * tone).T[:, :, None],
        "event_best_link": strongest,
        "event_mentions": np.log1p(total).clip(max=2),
        "event_prominence": scope.prominence[:, None],
        "event_on_topic": (stating @ text.topic_vector)[:, None],
    }
    halves = _FOR_EVENT.stack(likeness.shape, for_event)[rows, chosen], _for_any_event(text, sentences, news)[chosen]

    most = None if max_sentences is None else max(max_sentences // 2, 1)
    most = min(most or links.shape[1], int((links >= node_threshold).sum(1).max()))
    best = np.argsort(-links, 1, kind="stable")[:, :most]
    strength, home = links[rows, best], homes[best]
    of_mentions = {
        "link": strength,
        "focus": focus[best],
        "likeness": likeness[rows, home],
        "overlap": overlap[rows, home],
        "event_prominence": scope.prominence[:, None],
        "is_best": sharpened[rows, best],
        "score": scores.T[:, best],
        "linked_score": scores.T[:, best] * strength,
        "role": roles.T[:, home],
    }
    return EventGraphs(
        sentences=sentences[chosen],
        mentions=np.where(strength >= node_threshold, scope.mentions[best], -1),
        homes=sentences[home],
        sentence_features=np.concatenate(halves, 2),
        mention_features=MENTION_NODE.stack(best.shape, of_mentions),
    )


def _for_any_event(text: TaggedText, sentences: np.ndarray, news: np.ndarray) -> np.ndarray:
    count, roles = len(text.sentences), text.roles[sentences]
    features = {
        "role": roles.T,
        "previous_role": text.roles[sentences - 1].T * (sentences > 0),
        "news": news.T,
        "so_far": np.maximum.accumulate(roles[:, [UPDATE, OLD]]).T,
        "earliness": 1 / (1 + sentences),
        "place": (sentences + 1) / count,
        "text_length": min(np.log(count) / 3, 1.5),
        "length": np.log(text.sentences[sentences, 1] - text.sentences[sentences, 0]) / 3,
        "on_topic": text.sentence_vectors[sentences] @ text.topic_vector,
    }
    return _FOR_ANY_EVENT.stack(sentences.shape, features)
