"""Nothing that is kept between calls changes a later call's results."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from thinc.api import Adam

from spacy_factuality.encoders.word_encoder import build_word_rnn

TEXT = "The mayor resigned on Monday. The mill did not close."


def test_threads_get_the_results_of_one(make_nlp, bert_model, texts, assert_same):
    expected = list(make_nlp(model=bert_model, runtime="torch").pipe(texts * 8))
    nlp = make_nlp(model=bert_model, runtime="torch")
    with ThreadPoolExecutor(4) as pool:
        assert_same(pool.map(nlp, [nlp.make_doc(text) for text in texts * 8]), expected)


def test_ask_follows_an_update_of_the_tagger_alone(tiny_model, tiny_examples):
    nlp = spacy.load(tiny_model)
    judge, doc = nlp.get_pipe("doc_factuality"), nlp.make_doc(TEXT)
    before = judge.ask(doc, doc[2:3]).scores
    nlp.get_pipe("tok2vec").listener_map.pop("doc_factuality")
    nlp.update(tiny_examples(), sgd=Adam(0.05), exclude=["doc_factuality"])
    after = judge.ask(doc, doc[2:3]).scores
    judge.asked.forget()
    assert before != after == judge.ask(doc, doc[2:3]).scores


def test_words_read_during_a_training_step_are_spelt_anew_after_it():
    model, docs = build_word_rnn(8, 8, rows=50).initialize(), [spacy.blank("en")(TEXT)]
    vectors, backprop = model.begin_update(docs)
    model.predict(docs)
    backprop(vectors)
    model.finish_update(Adam(0.1))
    fresh = build_word_rnn(8, 8, rows=50).from_bytes(model.to_bytes())
    assert model.predict(docs)[0] == pytest.approx(fresh.predict(docs)[0], abs=1e-5)
