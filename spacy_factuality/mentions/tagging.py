"""Find and label the mentions of a batch, and put them in the form that a Doc stores."""

import numpy as np
from torch import Tensor

from ..encoders.ranges import expand, pool
from ..results.stored import Results
from ..text.layout import Layout
from .network import MentionTagger


def untagged(layout: Layout) -> Results:
    """The results for a text with no sentence."""
    return _results(layout, np.zeros((0, 2), int), [], [], [], [])


def tag(
    network: MentionTagger, vectors: Tensor, layouts: list[Layout], given: list[np.ndarray] | None, *, with_cues: bool
) -> list[Results]:
    """All Docs are tagged at once, with their tokens end to end."""
    hidden = network.hidden(vectors)
    firsts = np.cumsum([0, *(len(layout.starts) for layout in layouts)])
    sentences = np.concatenate([layout.sentences + first for layout, first in zip(layouts, firsts, strict=False)])
    if given is None:
        mentions = _find(network, hidden, sentences, np.concatenate([layout.is_word for layout in layouts]))
    else:
        kept = [bounds if len(layout.sentences) else bounds[:0] for bounds, layout in zip(given, layouts, strict=True)]
        mentions = np.concatenate([bounds + first for bounds, first in zip(kept, firsts, strict=False)])
    logits, salience = network.label(pool(hidden, mentions))
    scores = (logits / network.temperature).cpu().double().softmax(1).numpy()
    roles = network.sentence_roles(hidden, sentences).sigmoid().cpu().double().numpy().round(4)

    mention_ends, sentence_ends = mentions[:, 0].searchsorted(firsts), sentences[:, 0].searchsorted(firsts)
    owners = firsts.searchsorted(mentions[:, 0], "right") - 1
    homes = sentences[np.maximum(sentences[:, 0].searchsorted(mentions[:, 0], "right") - 1, sentence_ends[owners])]
    cues: list[list[list[int]]] = [[] for _ in mentions]
    if with_cues:
        cued = np.flatnonzero(scores[:, 0] < np.maximum(scores[:, 1], scores[:, 2:].sum(1)))
        for number, start, end in _cues(network, hidden, mentions[cued], homes[cued]):
            owner = owners[cued[number]]
            layout, first = layouts[owner], firsts[owner]
            cues[cued[number]].append([int(layout.starts[start - first]), int(layout.ends[end - first - 1])])

    columns = scores.tolist(), salience.cpu().double().numpy().round(4).tolist(), cues
    results = []
    for number, layout in enumerate(layouts):
        own = slice(*mention_ends[number : number + 2])
        own_roles = roles[slice(*sentence_ends[number : number + 2])].tolist()
        results.append(_results(layout, mentions[own] - firsts[number], own_roles, *(c[own] for c in columns)))
    return results


def _find(network: MentionTagger, hidden: Tensor, sentences: np.ndarray, is_word: np.ndarray) -> np.ndarray:
    event_logits, continues_logits = network.find(hidden)
    is_event, continues = (
        (event_logits.sigmoid() > network.thresholds.event).cpu().numpy(),
        (continues_logits > 0).cpu().numpy(),
    )
    tokens = expand(sentences)[1]
    tokens = tokens[is_event[tokens]]
    continues[sentences[:, 0]] = False
    runs = _runs(tokens, continues[tokens])
    return runs[is_word[runs[:, 0]] | is_word[runs[:, 1] - 1]]


def _cues(network: MentionTagger, hidden: Tensor, mentions: np.ndarray, homes: np.ndarray) -> list[list[int]]:
    """The number of its mention and the token bounds, for each cue."""
    if not len(mentions):
        return []
    chances = network.cues(hidden, mentions, homes).sigmoid().cpu().numpy()
    owners, tokens = expand(homes)
    highest = np.maximum.reduceat(chances, owners.searchsorted(np.arange(len(mentions))))
    chosen = np.flatnonzero(chances >= np.clip(highest, network.thresholds.lone_cue, network.thresholds.cue)[owners])
    runs = _runs(chosen, owners[chosen] == owners[chosen - 1])
    return np.stack([owners[runs[:, 0]], tokens[runs[:, 0]], tokens[runs[:, 1] - 1] + 1], 1).tolist()


def _runs(numbers: np.ndarray, may_join: np.ndarray) -> np.ndarray:
    """The (n, 2) bounds of the runs of consecutive numbers, where each may join the one before it."""
    opens = ~may_join | (np.diff(numbers, prepend=-2) != 1)
    return np.stack([numbers[opens], numbers[np.roll(opens, -1)] + 1], 1)


def _results(layout: Layout, mentions: np.ndarray, roles: list, scores: list, salience: list, cues: list) -> Results:
    bounds = layout.to_characters(mentions)
    return {
        "mentions": {"bounds": bounds.tolist(), "scores": scores, "salience": salience, "cues": cues},
        "longest": int((bounds[:, 1] - bounds[:, 0]).max(initial=0)),
        "sentences": {"bounds": layout.to_characters(layout.sentences).tolist(), "roles": roles},
    }
