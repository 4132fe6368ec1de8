"""The architecture of `doc_factuality`, and its default aggregator."""

from functools import partial
from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..encoders.wrapping import Encoder, with_head
from .judge import Aggregator
from .network import Thresholds, VerdictNetwork
from .ulgn import ULGN


@registry.architectures("spacy-factuality.EventJudge.v1")
def build_event_judge(
    tok2vec: Encoder,
    aggregator: Aggregator,
    feature_width: int = 64,
    dropout: float = 0.1,
    with_cls: bool = False,
    link_threshold: float = 0.4,
    node_threshold: float = 0.1,
    evidence_threshold: float = 0.02,
    dispute_threshold: float = 0.5,
) -> Model:
    """The settings are those of `VerdictNetwork`, `Judge` and `Thresholds`."""
    thresholds = Thresholds(link_threshold, node_threshold, evidence_threshold, dispute_threshold)
    settings: dict[str, Any] = {
        "feature_width": feature_width,
        "dropout": dropout,
        "with_cls": with_cls,
        "thresholds": thresholds,
    }
    return with_head("event_judge", tok2vec, partial(VerdictNetwork, aggregator=aggregator, **settings))


@registry.architectures("spacy-factuality.ULGN.v1")
def build_ulgn(hidden_width: int = 64, layers: int = 2, gamma: float = 1.0, beta: float = 1e-4) -> Aggregator:
    return partial(ULGN, hidden_width=hidden_width, layers=layers, gamma=gamma, beta=beta)
