"""Fit the finder. It takes minutes where the cross-encoder takes an hour, and has to come first: it picks passages."""

import random
from collections import Counter
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from ..corpora.records import Record
from .finder import Finder
from .gold import claims_of, evidence_shares
from .indexed_text import IndexedText, Match, words_of
from .network import ClaimNetwork

_EPOCHS, _RATE, _TEXTS_A_STEP = 5, 0.004, 4
#: Claims on other texts, which the gate learns to turn away, for each text.
_STRANGERS = 4
#: The share of claims with a verdict that the gate may turn away. With few texts to tell from, it stays open.
_LOST, _FEWEST_CLAIMS = 0.004, 1000


@dataclass
class _Lesson:
    """A text with `c` claims. evidence (c, sentences): shares. related (c,): 1, 0, or NaN for a near miss."""

    text: IndexedText
    matches: list[Match]
    evidence: torch.Tensor
    related: torch.Tensor


def fit_finder(network: ClaimNetwork, records: list[Record], teacher: dict[str, str] | None = None) -> None:
    """`teacher` has the "name" and "revision" of a sentence encoder. Without it, only spelling counts."""
    claims = [claim.text for record in records for claim in claims_of(record)]
    if teacher:
        texts = {*claims, *(record["text"] for record in records)}
        counts = Counter(word.lower() for text in sorted(texts) for word in words_of(text))
        network.finder.meanings.distil(
            [word for word, _ in counts.most_common()], teacher["name"], teacher.get("revision")
        )
    lessons = [lesson for record in records if (lesson := _lesson(network, record, claims))]
    if not lessons:
        return
    finder = network.finder.train()
    optimizer = torch.optim.AdamW(finder.parameters(), _RATE, weight_decay=0.05)
    steps = _EPOCHS * -(-len(lessons) // _TEXTS_A_STEP)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 20, 1 - step / steps))
    for _ in range(_EPOCHS):
        random.shuffle(lessons)
        for start in range(0, len(lessons), _TEXTS_A_STEP):
            torch.stack([_loss(finder, lesson) for lesson in lessons[start : start + _TEXTS_A_STEP]]).sum().backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    finder.eval()
    with torch.no_grad():
        logits = torch.cat([finder(one.text, one.matches).related.cpu()[one.related == 1] for one in lessons])
    if len(logits) >= _FEWEST_CLAIMS:
        finder.threshold.fill_(logits.quantile(_LOST))


def _lesson(network: ClaimNetwork, record: Record, all_claims: list[str]) -> _Lesson | None:
    """None for a text that is short enough to be read whole."""
    claims = claims_of(record)
    if not claims or len(network.lexicon.pieces([record["text"]])[0]) <= network.passage:
        return None
    text = IndexedText(record["text"], record.get("lang", "xx"), network.lexicon)
    strangers = [other for other in random.choices(all_claims, k=_STRANGERS) if other not in {c.text for c in claims}]
    matches = [text.match(words) for words in [*(claim.text for claim in claims), *strangers]]
    evidence = np.stack([evidence_shares(text, claim) for claim in claims])
    related = [torch.nan if claim.allowed == [None] else 1.0 for claim in claims] + [0.0] * len(strangers)
    del text.words  # The largest part, and only matching needs it.
    return _Lesson(text, matches, torch.as_tensor(evidence), torch.tensor(related))


def _loss(finder: Finder, lesson: _Lesson) -> torch.Tensor:
    ranks, related = (logits.cpu() for logits in finder(lesson.text, lesson.matches))
    known = ~lesson.related.isnan()
    gate = functional.binary_cross_entropy_with_logits(related[known], lesson.related[known], reduction="sum")
    return gate - (ranks[: len(lesson.evidence)].log_softmax(1) * lesson.evidence).sum()
