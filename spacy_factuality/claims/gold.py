"""From the described events of gold records to what the claim reader learns from."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..corpora.records import Record, as_set, evidence_of
from ..results.labels import fine_labels
from ..text.normalise import normalise
from .indexed_text import IndexedText
from .network import ANSWERS, ClaimGold, ClaimNetwork


@dataclass
class Claim:
    """allowed: the right answers. evidence: character offsets, the most decisive first. disputed: None if unknown."""

    text: str
    allowed: list[str | None]
    evidence: list[list[int]]
    disputed: bool | None


def claims_of(record: Record) -> list[Claim]:
    """The events that have a description, and a verdict or `absent`."""
    claims = []
    for event in record.get("events", []):
        allowed: list[str | None] = [None] if event.get("absent") else [*fine_labels(as_set(event.get("verdict")))]
        if event.get("description") and allowed:
            text = normalise(event["description"], record.get("lang", "xx")).text
            disputed = False if event.get("absent") else event.get("disputed")
            disputed = disputed if isinstance(disputed, bool) else None
            claims.append(Claim(" ".join(text.split()), allowed, evidence_of(record, event), disputed))
    return claims


def evidence_shares(text: IndexedText, claim: Claim) -> np.ndarray:
    """For each sentence, its share of the evidence: the most decisive counts double. All zero where it is unknown."""
    shares = np.zeros(len(text.pieces), np.float32)
    shares[text.sentences_at(claim.evidence)] = 1
    shares[text.sentences_at(claim.evidence[:1])] = 2
    return shares / max(shares.sum(), 1)


def claim_gold(network: ClaimNetwork, records: Iterable[Record]) -> ClaimGold:
    """A passage holds the gold evidence even where the finder misses it: without, the reader would learn to guess."""
    passages, allowed, disputed, evidence = [], [], [], []
    for record in records:
        claims = claims_of(record)
        text = IndexedText(record["text"] if claims else "", record.get("lang", "xx"), network.lexicon)
        for claim in claims:
            if passage := network.find(text, claim.text, text.sentences_at(claim.evidence)):
                passages.append(passage)
                allowed.append([answer in claim.allowed for answer in ANSWERS])
                disputed.append(np.nan if claim.disputed is None else claim.disputed)
                evidence.append(evidence_shares(text, claim)[passage.sentences])
    return ClaimGold(passages, np.array(allowed), np.array(disputed, np.float32), evidence)
