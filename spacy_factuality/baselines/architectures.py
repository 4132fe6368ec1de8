"""Aggregators that take the place of `ULGN.v1` in `EventJudge.v1`."""

from functools import partial

from spacy.util import registry

from ..verdicts.judge import Aggregator
from .aggregators import GAT, GCN, AttentionPool, MaxPool, SampledMaxPool


@registry.architectures("spacy-factuality.GCN.v1")
def build_gcn(hidden_width: int = 64, layers: int = 2) -> Aggregator:
    return partial(GCN, hidden_width=hidden_width, layers=layers)


@registry.architectures("spacy-factuality.GAT.v1")
def build_gat(hidden_width: int = 64, layers: int = 2, heads: int = 4) -> Aggregator:
    if heads < 1 or hidden_width % heads:
        raise ValueError(f"{heads} heads cannot share a hidden_width of {hidden_width}. Make it a multiple of heads.")
    return partial(GAT, hidden_width=hidden_width, layers=layers, heads=heads)


@registry.architectures("spacy-factuality.SampledMaxPool.v1")
def build_sampled_max_pool(hidden_width: int = 64, beta: float = 1e-4) -> Aggregator:
    return partial(SampledMaxPool, hidden_width=hidden_width, beta=beta)


@registry.architectures("spacy-factuality.MaxPool.v1")
def build_max_pool() -> Aggregator:
    return MaxPool


@registry.architectures("spacy-factuality.AttentionPool.v1")
def build_attention_pool() -> Aggregator:
    return AttentionPool
