import numpy as np
import pytest
import spacy

from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.training.reader import make_example

TEXT = "The mill did not close."


@pytest.mark.parametrize("disabled", [["tok2vec"], ["tok2vec", "token_factuality"]])
def test_listener_without_its_encoder_raises(tiny_model, disabled):
    with pytest.raises(ValueError, match="found no token vectors. Put its tok2vec or transformer before it"):
        spacy.load(tiny_model, disable=disabled)(TEXT)


@pytest.mark.parametrize("gold", [{"spans": [{"start": 17, "end": 22, "label": "F"}]}, {"verdict": "CT+"}])
def test_encoder_learns_when_one_head_has_no_gold(tiny_model, gold):
    nlp = spacy.load(tiny_model)
    before = nlp(TEXT).tensor
    example = make_example(record_to_doc({"lang": "en", "text": TEXT, **gold}))
    losses = nlp.update([example], sgd=False, annotates=["tok2vec", "token_factuality"])
    nlp.get_pipe("tok2vec").finish_update(nlp.create_optimizer())
    assert losses["tok2vec"] > 0 and not np.allclose(nlp(TEXT).tensor, before)


def test_components_can_take_their_own_copy_of_the_encoder(tiny_model, assert_same):
    nlp = spacy.load(tiny_model)
    before = nlp(TEXT)
    for name in ("token_factuality", "doc_factuality"):
        nlp.replace_listeners("tok2vec", name, ["model.tok2vec"])
    nlp.remove_pipe("tok2vec")
    assert_same([nlp(TEXT)], [before])
    assert nlp.get_pipe("doc_factuality").ask(before, "the mill closed") == "CT-"
