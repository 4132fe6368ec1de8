"""ULGN's global graph (Cao et al. 2021, section 2.2.1), for a batch of events."""

from dataclasses import dataclass, fields

import numpy as np


@dataclass
class EventGraphs:
    """One graph an event, padded. Node 0 is the document, then come `s` sentence and `m` mention nodes.

    sentences (graphs, s): each node's row in the batch's sentences, which are in the order of the text; -1 pads.
    mentions (graphs, m): each node's row in the batch's mentions; -1 pads.
    homes (graphs, m): the row of each mention's sentence.
    sentence_features (graphs, s, features), mention_features (graphs, m, features): how a node bears on the event.
    """

    sentences: np.ndarray
    mentions: np.ndarray
    homes: np.ndarray
    sentence_features: np.ndarray
    mention_features: np.ndarray

    def __len__(self) -> int:
        return len(self.sentences)

    def mask(self) -> np.ndarray:
        """(graphs, nodes): which nodes are no padding."""
        return np.concatenate([np.ones((len(self), 1), bool), self.sentences >= 0, self.mentions >= 0], 1)

    def adjacency(self) -> np.ndarray:
        """(graphs, nodes, nodes): the five kinds of edge, without self-loops."""
        mask = self.mask()
        count = mask.shape[1]
        sentence, mention = slice(1, 1 + self.sentences.shape[1]), slice(1 + self.sentences.shape[1], count)
        edges = np.zeros((len(self), count, count), bool)
        edges[:, sentence, sentence] = self.sentences[:, :, None] + 1 == self.sentences[:, None]  # Adjacent sentences
        edges[:, 0, sentence] = True
        edges[:, 0, mention] = True
        edges[:, sentence, mention] = self.sentences[:, :, None] == self.homes[:, None]
        edges[:, mention, mention] = True  # Coreference: a graph's mentions are all of one event
        return (edges | edges.transpose(0, 2, 1)) & mask[:, None] & mask[:, :, None] & ~np.eye(count, dtype=bool)

    def shifted(self, sentences: int, mentions: int) -> "EventGraphs":
        """The same graphs in a batch where so many sentences and mentions come before their Doc's."""
        return EventGraphs(
            np.where(self.sentences < 0, -1, self.sentences + sentences),
            np.where(self.mentions < 0, -1, self.mentions + mentions),
            self.homes + sentences,
            self.sentence_features,
            self.mention_features,
        )


def concatenate(batches: list[EventGraphs]) -> EventGraphs:
    return EventGraphs(*(stack_padded([getattr(b, field.name) for b in batches]) for field in fields(EventGraphs)))


def stack_padded(arrays: list[np.ndarray], fill: float = -1) -> np.ndarray:
    """Join arrays along their first axis, and pad their second."""
    shape = (sum(map(len, arrays)), max(array.shape[1] for array in arrays), *arrays[0].shape[2:])
    joined, row = np.full(shape, fill, arrays[0].dtype), 0
    for array in arrays:
        joined[row : row + len(array), : array.shape[1]] = array
        row += len(array)
    return joined
