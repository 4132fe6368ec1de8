"""A claim's answer, in the form that a `Verdict` reads."""

import numpy as np
import torch

from ..results.labels import VERDICT_LABELS
from ..results.stored import MAX_EVIDENCE, NO_MENTIONS, Results, StoredVerdict, best, mention_scores
from ..text.normalise import normalise
from .indexed_text import IndexedText, stems_of
from .network import ClaimNetwork

MAX_CLAIM = 1000


def plain_claim(claim: str, lang: str) -> str:
    if not isinstance(claim, str):
        raise TypeError(f"A claim must be a string, not {type(claim).__name__}.")
    plain = " ".join(normalise(claim, lang).text.split()) if len(claim) <= 20 * MAX_CLAIM else ""
    if not 0 < len(plain) <= MAX_CLAIM:
        raise ValueError(f"A description must be a clause of 1 to {MAX_CLAIM} characters.")
    return plain


def _named_mentions(claim: str, evidence: list[list], text: str, results: Results) -> list[list]:
    """Those of a text's own mentions that stand in the evidence, and that the claim has a word for."""
    mentions, stems = results.get("mentions", NO_MENTIONS), stems_of(claim)
    return [
        [start, end, best(mention_scores(scores))]
        for (start, end), scores in zip(mentions["bounds"], mentions["scores"], strict=True)
        if any(first <= start < last for first, last, _ in evidence)
        and stems_of(normalise(text[start:end], "xx").text) <= stems
    ]


@torch.no_grad()
def answer(network: ClaimNetwork, text: IndexedText, claim: str, results: Results) -> StoredVerdict | None:
    """Each claim has a pass of its own. A passage is long enough to keep a processor busy, and so no answer depends
    on another, not even in its last digit."""
    passage = network.find(text, claim)
    if passage is None:
        return None
    logits = network.read([passage])
    *chances, silent = (logits.answers[0] / network.temperature).cpu().double().softmax(0).tolist()
    if silent > max(chances):
        return None
    weights = logits.evidence[0].softmax(0).cpu().double().numpy().round(4)
    order = np.argsort(-weights, kind="stable")[:MAX_EVIDENCE]
    kept = order[weights[order] >= min(network.thresholds.evidence, weights.max())].tolist()
    evidence: list[list] = [[*text.bounds[passage.sentences[place]].tolist(), float(weights[place])] for place in kept]
    return StoredVerdict(
        # The chance of None is shared out evenly, so that the five sum to 1 and a doubtful answer scores low.
        scores=[chance + silent / len(VERDICT_LABELS) for chance in chances],
        mentions=_named_mentions(claim, evidence, text.original, results),
        description=evidence[0][:2],
        disputed=bool(logits.disputed[0].sigmoid() > network.thresholds.dispute),
        evidence=evidence,
    )
