import numpy as np
import pytest
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed, registry

NAME = "spacy-factuality.CharacterWindows.v1"
SIZES = {"width": 16, "window": 12, "filters": 16, "character_width": 8, "dropout": 0.0}
make_doc = spacy.blank("es").make_doc


def encoder(**settings):
    fix_random_seed(0)
    return registry.architectures.get(NAME)(**SIZES | settings).initialize()


def test_a_text_gets_the_same_vectors_alone_and_in_a_batch():
    model, docs = encoder(), [make_doc(text) for text in ("No vino.", "", "…", "Dijo que vendrá " * 30, "x" * 5000)]
    for doc, batched in zip(docs, model.predict(docs), strict=True):
        assert batched.shape == (len(doc), 16)
        np.testing.assert_allclose(model.predict([doc])[0], batched, atol=1e-5)


def test_punctuation_has_no_vector_and_shows_in_its_neighbours():
    stop, question = encoder().predict([make_doc("Vino."), make_doc("Vino?")])
    assert not stop[1].any() and not np.allclose(stop[0], question[0])


def test_the_event_flag_reaches_its_word_and_later_ones():
    plain, flagged = make_doc("Ana vino ayer"), make_doc("Ana vino ayer")
    plain.spans["events"], flagged.spans["events"] = [], [flagged[1:2]]
    first, second = encoder(targets="events").predict([plain, flagged])
    assert np.isclose(first, second, atol=1e-6).all(1).tolist() == [True, False, False]


def test_the_event_flag_needs_given_events():
    with pytest.raises(ValueError, match="labels given events and cannot find them"):
        encoder(targets="events").predict([make_doc("Vino.")])


def test_a_size_of_zero_is_refused():
    with pytest.raises(ValueError, match="1 or more"):
        encoder(window=0)


def test_spacys_tagger_learns_on_it_and_survives_saving(tmp_path):
    fix_random_seed(0)
    nlp = spacy.blank("es")
    nlp.add_pipe("tagger", config={"model": {"tok2vec": {"@architectures": NAME, **SIZES}}})
    tags = ["N", "V", "A", "P"]
    examples = [Example.from_dict(nlp.make_doc("Ana vino ayer."), {"tags": tags})]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.02
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    assert [token.tag_ for token in spacy.load(tmp_path)("Ana vino ayer.")] == tags
