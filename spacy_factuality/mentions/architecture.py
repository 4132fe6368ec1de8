"""The architecture of `token_factuality`."""

from functools import partial

from spacy.util import registry
from thinc.api import Model

from ..encoders.wrapping import Encoder, with_head
from .network import MentionTagger, Thresholds


@registry.architectures("spacy-factuality.MentionTagger.v1")
def build_mention_tagger(
    tok2vec: Encoder,
    hidden_width: int | None = 256,
    dropout: float = 0.1,
    event_threshold: float = 0.5,
    cue_threshold: float = 0.5,
    lone_cue_threshold: float = 0.1,
) -> Model:
    """With no `hidden_width`, the classifiers read the tok2vec's vectors directly."""
    thresholds = Thresholds(event_threshold, cue_threshold, lone_cue_threshold)
    head = partial(MentionTagger, hidden_width=hidden_width, dropout=dropout, thresholds=thresholds)
    return with_head("mention_tagger", tok2vec, head)
