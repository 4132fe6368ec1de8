"""The MaxEntVote baseline (Cao et al. 2021, section 3.3): label each mention, and let the labels vote."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..corpora.gold import get_gold
from ..corpora.records import as_set
from ..pipeline.base import FactualityPipe
from ..results.labels import FACT_OF, VERDICT_LABELS, fine_labels
from ..results.stored import Results, StoredVerdict
from ..text.layout import Layout, get_layout
from ..text.targets import target_bounds

_WORDS_BEFORE = 5


@Language.factory(
    "maxent_vote",
    assigns=["doc._.factuality", "doc._.factuality_events"],
    default_config={
        "model": {"@architectures": "spacy-factuality.MaxEnt.v1"},
        "attr": "factuality",
        "targets": None,
        "scorer": {"@scorers": "spacy-factuality.verdict_scorer.v1"},
    },
    default_score_weights={"verdict_macro_f": 1.0},
)
def make_maxent_vote(
    nlp: Language, name: str, model: Model, attr: str, targets: str | None, scorer: Callable | None
) -> "MaxEntVote":
    return MaxEntVote(nlp, model, name, attr=attr, targets=targets, scorer=scorer)


class MaxEntVote(FactualityPipe):
    """The voters are the `targets` or, in a text that has none, the sentences. A voter without a gold label of its
    own learns the text's verdict. All learning happens in `initialize`."""

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        items, labels = [], []
        for example in get_examples():
            record, layout = get_gold(example.reference, self.attr), get_layout(example.predicted)
            verdict = next((event.get("verdict") for event in record.get("events", []) if event.get("main")), None)
            own = {(span["start"], span["end"]): span.get("label") for span in record.get("spans", [])}
            voters, named = self._voters(example.predicted)
            for bounds, item in zip(layout.to_characters(voters), _features(layout, voters, named), strict=True):
                if allowed := fine_labels(as_set(own.get(tuple(bounds)) or verdict)):
                    items.append(item)
                    labels.append(allowed[0])
        self.model.initialize(X=items, Y=labels)

    def update(self, examples: Iterable[Example], *, losses: Any = None, **settings: Any) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        return losses

    def predict_plain(self, docs: list[Doc]) -> list[Results]:
        return [{"events": [self._vote(doc)] if len(get_layout(doc).sentences) else []} for doc in docs]

    def _voters(self, doc: Doc) -> tuple[np.ndarray, bool]:
        """Their token bounds, and whether they are mentions."""
        if self.targets and len(mentions := target_bounds(doc, self.targets)):
            return mentions, True
        return get_layout(doc).sentences, False

    def _vote(self, doc: Doc) -> StoredVerdict:
        layout, (voters, named) = get_layout(doc), self._voters(doc)
        chances = self.model.predict(_features(layout, voters, named))
        votes = chances.argmax(1)
        # The mean probability is worth less than one vote, so it only breaks ties.
        tally = np.bincount(votes, minlength=len(VERDICT_LABELS)) + chances.mean(0) / 2
        facts = [FACT_OF[VERDICT_LABELS[vote]] for vote in votes]
        mentions = [[*bounds, fact] for bounds, fact in zip(layout.to_characters(voters).tolist(), facts, strict=True)]
        winners = np.unique(layout.sentence_of(voters[votes == tally.argmax(), 0]))
        quoted = layout.to_characters(layout.sentences[winners]).tolist()
        return {
            "scores": (tally / tally.sum()).tolist(),
            "mentions": mentions if named else [],
            "description": quoted[0],
            "disputed": "CF" in facts and len(set(facts)) > 1,
            "evidence": [[*bounds, 1 / len(quoted)] for bounds in quoted],
        }


def _features(layout: Layout, voters: np.ndarray, named: bool) -> list[list[str]]:
    """The words and word pairs of each voter's sentence; for a mention, also its own words and those before it."""
    words, items = [word.lower() for word in layout.words], []
    for (start, end), (first, last) in zip(voters, layout.sentences[layout.sentence_of(voters[:, 0])], strict=True):
        items.append([*words[first:last], *map(" ".join, pairwise(words[first:last]))])
        if named:
            items[-1] += [f"event: {word}" for word in words[start:end]]
            items[-1] += [f"before: {word}" for word in words[max(first, start - _WORDS_BEFORE) : start]]
    return items
