"""The architecture of `token_factuality`."""

from functools import partial

from spacy.util import registry
from thinc.api import Model

from ..nn.tagger import MentionTagger
from .wrapping import Encoder, with_head


@registry.architectures("spacy-factuality.MentionTagger.v1")
def build_mention_tagger(tok2vec: Encoder, hidden_width: int | None = 256, dropout: float = 0.1) -> Model:
    """With no `hidden_width`, the classifiers read the tok2vec's vectors directly."""
    return with_head("mention_tagger", tok2vec, partial(MentionTagger, hidden_width=hidden_width, dropout=dropout))
