"""The architecture of `doc_factuality`, and its default aggregator."""

from functools import partial

from spacy.util import registry
from thinc.api import Model

from ..nn.document_head import DocumentHead
from ..nn.judge import Aggregator
from ..nn.ulgn import ULGN
from .wrapping import Encoder, with_head


@registry.architectures("spacy-factuality.EventJudge.v1")
def build_event_judge(
    tok2vec: Encoder, aggregator: Aggregator, feature_width: int = 64, dropout: float = 0.1, with_cls: bool = False
) -> Model:
    head = partial(DocumentHead, aggregator=aggregator, feature_width=feature_width, dropout=dropout, with_cls=with_cls)
    return with_head("event_judge", tok2vec, head)


@registry.architectures("spacy-factuality.ULGN.v1")
def build_ulgn(hidden_width: int = 64, layers: int = 2, gamma: float = 1.0, beta: float = 1e-4) -> Aggregator:
    return partial(ULGN, hidden_width=hidden_width, layers=layers, gamma=gamma, beta=beta)
