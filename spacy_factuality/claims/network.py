"""The claim reader's torch module: a pretrained entailment model, with our adapters, head and finder."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..encoders.lora import add_adapters
from ..encoders.losses import allowed_set_loss, binary_loss
from ..encoders.ranges import pool
from ..encoders.transformer import Window
from ..results.labels import VERDICT_LABELS
from .deberta import Deberta
from .finder import Finder
from .indexed_text import IndexedText, Lexicon
from .passages import Passage, assemble, choose, room_for

#: What the reader can answer. None: the text is silent.
ANSWERS = (*VERDICT_LABELS, None)
#: Each answer starts as a mix of the pretrained model's classes, with a bias.
_STARTS = {
    "CT+": ({"entailment": 1.0}, 0.0),
    "CT-": ({"contradiction": 1.0}, 0.0),
    "PS+": ({"entailment": 0.7, "neutral": 0.3}, -0.5),
    "PS-": ({"contradiction": 0.7, "neutral": 0.3}, -1.5),
    "Uu": ({"neutral": 0.5}, -1.5),
    None: ({"neutral": 1.0}, -0.5),
}
_HEAD_WIDTH = 64
_PASSAGES_A_PASS = 6


@dataclass(frozen=True)
class Thresholds:
    """sentence: one with less than this share of the likeliest one's chance stays out of the passage. evidence: a
    sentence of less weight is not listed. dispute: a claim is disputed where the probability is over it."""

    sentence: float
    evidence: float
    dispute: float


class Logits(NamedTuple):
    """For `p` passages. answers (p, answers) and disputed (p,): logits. evidence: a logit for each sentence of each."""

    answers: Tensor
    disputed: Tensor
    evidence: list[Tensor]


@dataclass
class ClaimGold:
    """allowed (p, answers). disputed (p,), NaN where unknown. evidence: shares for each passage, or zeros."""

    passages: list[Passage]
    allowed: np.ndarray
    disputed: np.ndarray
    evidence: list[np.ndarray]

    def parts(self) -> Iterator["ClaimGold"]:
        """A few passages at a time, so that memory does not grow with the number of claims on a text."""
        for start in range(0, len(self.passages), _PASSAGES_A_PASS):
            own = slice(start, start + _PASSAGES_A_PASS)
            yield ClaimGold(self.passages[own], self.allowed[own], self.disputed[own], self.evidence[own])


class ClaimNetwork(nn.Module):
    """config, tokenizer: the pretrained model's files, as JSON.
    pretrained: its weights. Without them all weights are left for `load_state_dict`.
    rank, layers: of the adapters, and how many of the upper layers have them.
    passage: the pieces of text that go with the shortest claim. words: the size of the finder's table.
    """

    temperature: Tensor

    def __init__(
        self,
        *,
        config: str,
        tokenizer: str,
        rank: int,
        layers: int,
        passage: int,
        words: int,
        thresholds: Thresholds,
        pretrained: Any = None,
    ) -> None:
        from tokenizers import Tokenizer

        super().__init__()
        self.tokenizer = Tokenizer.from_str(tokenizer)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.transformer = Deberta(settings := json.loads(config))
        self.width, self.passage, self.thresholds = self.transformer.width, passage, thresholds
        self.frozen = max(len(self.transformer.layers) - layers, 0)
        self.finder = Finder(words=words)
        self.output = nn.Linear(self.width, len(ANSWERS) + 1)
        self.sentences, self.claims = nn.Linear(self.width, _HEAD_WIDTH), nn.Linear(self.width, _HEAD_WIDTH)
        self.evidence, self.correction = nn.Linear(_HEAD_WIDTH, 1), nn.Linear(_HEAD_WIDTH, len(ANSWERS) + 1)
        self.register_buffer("temperature", torch.ones(()))
        if pretrained:
            self.transformer.load_checkpoint(pretrained)
            self._start_from(pretrained, settings.get("id2label", {}))
        add_adapters(self.transformer.layers[self.frozen :], rank=rank)
        #: Stands in for the frozen layers where their output is cached.
        self.cache: Callable[[list[Window], Callable[[list[Window]], Tensor]], Tensor] | None = None

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.tokenizer, self.transformer.embeddings.weight, self.finder.meanings)

    def find(self, text: IndexedText, claim: str, needed: Sequence[int] | None = None) -> Passage | None:
        """The passage for a claim, or None where the gate turns it away. It lets in any claim with `needed`
        sentences, and any on a text that is short enough to be read whole."""
        longest = self.transformer.longest
        pieces = self.lexicon.pieces([claim])[0][: longest * 2 // 3]
        least = self.passage if needed is None else self.passage * 3 // 4  # With the evidence known, less will do.
        room, sentences = room_for(pieces, least, longest), list(range(len(text.pieces)))
        if not sentences:
            return None
        if sum(map(len, text.pieces)) > room:
            with torch.no_grad():
                ranks, related = self.finder.eval()(text, [text.match(claim)])
            if needed is None and related < self.finder.threshold:
                return None
            sentences = choose(text, ranks[0].softmax(0).cpu().numpy(), room, self.thresholds.sentence, needed or ())
        opener, *_, closer = self.tokenizer.encode("a").ids
        return assemble(text, sentences, pieces, (opener, closer), longest)

    def read(self, passages: list[Passage]) -> Logits:
        windows = [passage.pieces for passage in passages]
        lengths = list(map(len, windows))
        with torch.no_grad():
            states = self.cache(windows, self._lower) if self.cache else self._lower(windows)
        states = self.transformer(states, lengths, slice(self.frozen, -1))
        firsts = self.transformer(states, lengths, slice(-1, None), firsts=True)
        logits, evidence, gists = self.output(functional.gelu(self.transformer.pooler(firsts))), [], []
        for passage, own in zip(passages, states.split(lengths), strict=True):
            means = pool(own, passage.bounds)
            hidden = functional.gelu(self.sentences(means[:-1]) + self.claims(means[-1]))
            evidence.append(self.evidence(hidden)[:, 0])
            gists.append(evidence[-1].softmax(0) @ hidden)
        logits = logits + self.correction(torch.stack(gists))
        return Logits(logits[:, :-1], logits[:, -1], evidence)

    def forward(self, gold: ClaimGold) -> Tensor:
        """The loss."""
        logits = self.read(gold.passages)
        loss = allowed_set_loss(logits.answers / self.temperature, gold.allowed)
        loss = loss + 0.5 * binary_loss(logits.disputed, gold.disputed)
        for own, shares in zip(logits.evidence, gold.evidence, strict=True):
            loss = loss - 0.3 * own.log_softmax(0) @ torch.as_tensor(shares, device=own.device)
        return loss

    def _lower(self, windows: list[Window]) -> Tensor:
        pieces = torch.tensor([piece for window in windows for piece in window], device=self.temperature.device)
        return self.transformer(self.transformer.embed(pieces), list(map(len, windows)), slice(self.frozen))

    @torch.no_grad()
    def _start_from(self, pretrained: dict[str, Tensor], classes: dict[str, str]) -> None:
        rows = {name.lower(): int(number) for number, name in classes.items()}
        if set(rows) != {"entailment", "neutral", "contradiction"}:
            raise ValueError(f"The claim reader needs an entailment model, and this one has the classes {list(rows)}.")
        for parameter in [*self.output.parameters(), *self.correction.parameters()]:
            parameter.zero_()
        self.output.bias[-1] = -3  # Few claims are disputed.
        for row, answer in enumerate(ANSWERS):
            shares, self.output.bias[row] = _STARTS[answer]
            for name, share in shares.items():  # Entailment models are too sure of themselves on news.
                self.output.weight[row] += 0.6 * share * pretrained["classifier.weight"][rows[name]].float()
