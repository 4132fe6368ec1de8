"""The component that finds event mentions and labels them F, CF or U."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model
from torch import Tensor

from ..corpora.records import Record
from ..labels import MENTION_LABELS
from ..models.wrapping import token_vectors
from ..nn.ranges import expand, pool
from ..stored import Results, best, mention_scores, set_results
from ..text.layout import Layout, get_layout, token_bounds
from .base import DEFAULT_TOK2VEC, FactualityPipe, target_bounds
from .tagger_gold import tagger_gold

#: With no token at even odds, the likeliest is still a cue if it reaches this probability.
_LONE_CUE = 0.1


@Language.factory(
    "token_factuality",
    assigns=["doc.spans", "token._.factuality", "span._.factuality"],
    default_config={
        "model": {"@architectures": "spacy-factuality.MentionTagger.v1", "tok2vec": DEFAULT_TOK2VEC},
        "attr": "factuality",
        "targets": None,
        "cues": True,
        "scorer": {"@scorers": "spacy-factuality.mention_scorer.v1"},
    },
    default_score_weights={"mention_macro_f": 0.7, "mention_found_f": 0.3, "mention_accuracy": 0.0},
)
def make_token_factuality(
    nlp: Language, name: str, model: Model, attr: str, targets: str | None, cues: bool, scorer: Callable | None
) -> "TokenFactuality":
    component = TokenFactuality(nlp, model, name, attr=attr, targets=targets, scorer=scorer)
    component.cues = cues
    return component


class TokenFactuality(FactualityPipe):
    cues = True
    #: Off inside `factuality`, which lists the spans on the user's Doc itself.
    lists_spans = True

    @property
    def labels(self) -> tuple[str, ...]:
        return MENTION_LABELS

    def prepare(self, docs: list[Doc], records: list[Record], vectors: list[np.ndarray]) -> Any:
        return tagger_gold(docs, records)

    def predict_plain(self, docs: list[Doc]) -> list[Results]:
        return self.tag(docs, [target_bounds(doc, self.targets) for doc in docs] if self.targets else None)

    def tag(self, docs: list[Doc], given: list[np.ndarray] | None) -> list[Results]:
        """Label the mentions with the given token bounds or, with None, those that it finds."""
        self.head.eval()
        layouts = [get_layout(doc) for doc in docs]
        if not any(len(layout.sentences) for layout in layouts):
            return [_results(layout, np.zeros((0, 2), int), [], [], [], []) for layout in layouts]
        with torch.no_grad():
            return self._tag(torch.cat(token_vectors(self.model, docs)), layouts, given)

    def set_annotations(self, docs: list[Doc], scores: list[Results]) -> None:
        for doc, results in zip(docs, scores, strict=True):
            (annotate if self.lists_spans else set_results)(doc, self.attr, results)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return (
            self.scorer(examples, attr=self.attr, label=self._label_given, finds=not self.targets)
            if self.scorer
            else {}
        )

    def _label_given(self, docs: list[Doc], given: list[np.ndarray]) -> list[Results]:
        batches = minibatch(zip(docs, given, strict=True), self.nlp.batch_size)
        return [
            results
            for batch in batches
            for results in self.tag(self.encoded([doc for doc, _ in batch]), [bounds for _, bounds in batch])
        ]

    def _tag(self, vectors: Tensor, layouts: list[Layout], given: list[np.ndarray] | None) -> list[Results]:
        """All Docs are tagged at once, with their tokens end to end."""
        head = self.head
        hidden = head.hidden(vectors)
        firsts = np.cumsum([0, *(len(layout.starts) for layout in layouts)])
        sentences = np.concatenate([layout.sentences + first for layout, first in zip(layouts, firsts, strict=False)])
        if given is None:
            mentions = self._find(hidden, sentences, np.concatenate([layout.is_word for layout in layouts]))
        else:
            kept = [
                bounds if len(layout.sentences) else bounds[:0] for bounds, layout in zip(given, layouts, strict=True)
            ]
            mentions = np.concatenate([bounds + first for bounds, first in zip(kept, firsts, strict=False)])
        logits, salience = head.label(pool(hidden, mentions))
        scores = (logits / head.temperature).cpu().double().softmax(1).numpy()
        roles = head.sentence_roles(hidden, sentences).sigmoid().cpu().double().numpy().round(4)

        mention_ends, sentence_ends = mentions[:, 0].searchsorted(firsts), sentences[:, 0].searchsorted(firsts)
        owners = firsts.searchsorted(mentions[:, 0], "right") - 1
        homes = sentences[np.maximum(sentences[:, 0].searchsorted(mentions[:, 0], "right") - 1, sentence_ends[owners])]
        cues: list[list[list[int]]] = [[] for _ in mentions]
        if self.cues:
            cued = np.flatnonzero(scores[:, 0] < np.maximum(scores[:, 1], scores[:, 2:].sum(1)))
            for number, start, end in self._cues(hidden, mentions[cued], homes[cued]):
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

    def _find(self, hidden: Tensor, sentences: np.ndarray, is_word: np.ndarray) -> np.ndarray:
        is_event, continues = ((logits > 0).cpu().numpy() for logits in self.head.find(hidden))
        tokens = expand(sentences)[1]
        tokens = tokens[is_event[tokens]]
        continues[sentences[:, 0]] = False
        runs = _runs(tokens, continues[tokens])
        return runs[is_word[runs[:, 0]] | is_word[runs[:, 1] - 1]]

    def _cues(self, hidden: Tensor, mentions: np.ndarray, homes: np.ndarray) -> list[list[int]]:
        """The number of its mention and the token bounds, for each cue."""
        if not len(mentions):
            return []
        chances = self.head.cues(hidden, mentions, homes).sigmoid().cpu().numpy()
        owners, tokens = expand(homes)
        highest = np.maximum.reduceat(chances, owners.searchsorted(np.arange(len(mentions))))
        chosen = np.flatnonzero(chances >= np.clip(highest, _LONE_CUE, 0.5)[owners])
        runs = _runs(chosen, owners[chosen] == owners[chosen - 1])
        return np.stack([owners[runs[:, 0]], tokens[runs[:, 0]], tokens[runs[:, 1] - 1] + 1], 1).tolist()


def annotate(doc: Doc, attr: str, results: Results) -> None:
    """Store results on a Doc, and list their mentions in its span group."""
    mentions = results.get("mentions", {"bounds": [], "scores": []})
    bounds = token_bounds(doc, mentions["bounds"]).tolist()
    doc.spans[attr] = [
        Span(doc, start, end, best(mention_scores(scores)))
        for (start, end), scores in zip(bounds, mentions["scores"], strict=True)
    ]
    set_results(doc, attr, results)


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
