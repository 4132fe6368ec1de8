import pytest
import spacy


@pytest.fixture
def make_nlp(tiny_model):
    """Makes a blank pipeline with `factuality` on the tiny model, under other settings."""

    def make(lang="en", **config):
        nlp = spacy.blank(lang)
        nlp.add_pipe("factuality", config={"model": tiny_model} | config)
        return nlp

    return make


@pytest.fixture(params=["tiny_model", "bert_model"])
def any_nlp(request, make_nlp):
    """On spaCy's CNN, and on a transformer through ONNX Runtime."""
    return make_nlp(model=request.getfixturevalue(request.param))


@pytest.fixture
def texts(tiny_examples):
    return [*(example.text for example in tiny_examples()), "", " \n", "The mill didn't close 🙂"]


@pytest.fixture
def encoded(nlp, monkeypatch):
    """The texts that the encoder of `nlp` is given from now on."""
    encoder, seen = nlp.get_pipe("factuality").inner.get_pipe("tok2vec"), []
    predict = encoder.predict
    monkeypatch.setattr(encoder, "predict", lambda docs: seen.extend(doc.text for doc in docs) or predict(docs))
    return seen


@pytest.fixture(scope="session")
def bare_model(tiny_model, tmp_path_factory):
    """The folder of the tiny model without its claim reader."""
    nlp, path = spacy.load(tiny_model, exclude=["claim_factuality"]), tmp_path_factory.mktemp("bare")
    nlp.config["training"]["score_weights"] = {}
    nlp.to_disk(path)
    return str(path)
