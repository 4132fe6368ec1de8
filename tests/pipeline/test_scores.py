"""What the components give `nlp.evaluate`."""

import pytest
import spacy

from spacy_factuality.claims.scorer import score_claims
from spacy_factuality.mentions.scorer import score_mentions
from spacy_factuality.verdicts.scorer import score_verdicts


def test_training_fits_every_level(nlp, tiny_examples):
    scores = nlp.evaluate(tiny_examples())
    for name in ("mention_found_f", "mention_accuracy", "verdict_accuracy", "ask_accuracy", "link_f"):
        assert scores[name] == pytest.approx(1), name


@pytest.mark.parametrize("factory", ["factuality", "token_factuality", "doc_factuality", "claim_factuality"])
def test_default_score_weights_name_figures_that_are_none_without_gold(factory):
    scores = score_mentions([]) | score_verdicts([]) | score_claims([], ask_many=None)
    assert {scores[name] for name in spacy.Language.get_factory_meta(factory).default_score_weights} == {None}
