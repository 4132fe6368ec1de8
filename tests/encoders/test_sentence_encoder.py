import numpy as np
import pytest
import spacy

from spacy_factuality.encoders.sentence_encoder import build_sentence_encoder
from spacy_factuality.encoders.wrapping import deferred

EN = spacy.blank("en")


@pytest.fixture(scope="module")
def encoder(tiny_bert):
    return build_sentence_encoder(tiny_bert, 16, runtime="torch").initialize()


def test_sentence_is_encoded_apart_from_its_neighbours(encoder):
    alone, together = encoder.predict([EN("It held.")]), encoder.predict([EN("All left early. It held.")])
    np.testing.assert_allclose(together[0][4:], alone[0], atol=1e-5)


def test_sentence_longer_than_the_window_is_encoded_to_its_end(encoder):
    opening = "waterworks " * 60
    assert len(opening) > 4 * deferred(encoder).module.window
    held, fell = encoder.predict([EN(opening + "held"), EN(opening + "fell")])
    assert np.abs(held).sum(1).all() and not np.allclose(held[-1], fell[-1], atol=1e-3)


def test_window_of_a_long_sentence_sees_the_end_of_the_one_before_and_no_more(tiny_bert):
    encoder = build_sentence_encoder(tiny_bert, 16, runtime="torch", prediction_window=10).initialize()
    # Sixteen pieces make two windows of eight, and the second also sees pieces 6 and 7.
    plain, early, late = encoder.predict([EN(" ".join(text.ljust(16, "a"))) for text in ("a", "aaaaab", "aaaaaab")])
    np.testing.assert_allclose(early[8:], plain[8:], atol=1e-6)
    assert not np.allclose(late[8:], plain[8:], atol=1e-6)


def test_whitespace_shifts_no_vector(encoder):
    plain, spaced, empty = encoder.predict([EN("it held"), EN("  it \t held\n"), EN("")])
    np.testing.assert_allclose(spaced[[1, 3]], plain, atol=1e-5)
    assert empty.shape == (0, 16)


def test_onnx_runtime_agrees_with_torch(bert_model, tiny_examples, assert_same):
    results = {}
    for runtime in ("onnx", "torch"):
        nlp = spacy.blank("en")
        component = nlp.add_pipe("factuality", config={"model": bert_model, "runtime": runtime})
        results[runtime] = list(nlp.pipe(example.text for example in tiny_examples()))
        assert (deferred(component.inner.get_pipe("tok2vec").model).module._onnx is None) == (runtime == "torch")
    assert_same(results["onnx"], results["torch"])


def test_wrong_width_names_the_right_one(tiny_bert):
    with pytest.raises(ValueError, match="vectors of width 16. Set its `width`"):
        build_sentence_encoder(tiny_bert, 384).initialize()


def test_unreachable_hub_names_both_remedies(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(OSError, match='could not be loaded.*model="small".*local folder'):
        build_sentence_encoder("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 384).initialize()
