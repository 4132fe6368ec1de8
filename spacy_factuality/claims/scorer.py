"""The scorer of `claim_factuality`."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.training import Example
from spacy.util import registry

from ..corpora.gold import get_gold
from ..results.metrics import prefixed, verdict_scores
from .gold import claims_of


@registry.scorers("spacy-factuality.claim_scorer.v1")
def make_claim_scorer() -> Callable:
    return score_claims


def score_claims(
    examples: Iterable[Example], *, ask_many: Callable, attr: str = "factuality", **settings: Any
) -> dict[str, Any]:
    """Figures (`ask_`) for the described events that have a verdict, where None is wrong; the share of absent ones
    that get None; and the accuracy over both."""
    answered, refused = [], []
    for example in examples:
        claims = claims_of(get_gold(example.reference, attr))
        for claim, verdict in zip(claims, ask_many(example.predicted, [claim.text for claim in claims]), strict=True):
            if claim.allowed == [None]:
                refused.append(verdict is None)
            else:
                answered.append(([label for label in claim.allowed if label], verdict))
    right = refused + [verdict in allowed for allowed, verdict in answered]
    shares = {"absent_recall": refused, "overall_accuracy": right}
    figures = {name: sum(flags) / len(flags) if flags else None for name, flags in shares.items()}
    return prefixed("ask", verdict_scores(answered) | figures)
