"""The committed weights. `base` downloads its encoder on first use."""

import pytest
import spacy

from spacy_factuality.encoders.bundled import BUNDLED

pytestmark = pytest.mark.usefixtures("shared_encoders")
EXAMPLE = "Blogs said the dam may have burst. The authority said the dam did not burst."
CASES = [
    ("en", "The company closed the plant on Monday.", "closed", "F"),
    ("en", "The company did not close the plant.", "close", "CF"),
    ("en", "The company may close the plant next year.", "close", "U"),
    ("es", "La empresa cerró la planta el lunes.", "cerró", "F"),
    ("es", "La empresa no cerró la planta.", "cerró", "CF"),
    ("es", "La empresa cerrará la planta el año que viene.", "cerrará", "U"),
]


def pipeline(lang="en", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("factuality", config=config)
    return nlp


def test_first_example():
    nlp = pipeline()
    doc = nlp(EXAMPLE)
    assert (doc[-2]._.factuality, doc[0]._.factuality) == ("CF", "")
    assert [span.label_ for span in doc.spans["factuality"] if span.text == "burst"] == ["U", "CF"]
    assert doc._.factuality == doc._.factuality_events[0] == "CT-"
    assert [span.text for span in doc._.factuality.mentions] == ["burst", "burst"]
    assert nlp.get_pipe("factuality").ask(doc, "the dam burst") == "CT-"
    assert nlp.get_pipe("factuality").ask(doc, "the singer won an award") is None


@pytest.mark.parametrize("model", BUNDLED)
def test_plain_sentences_in_both_languages(model):
    nlps = {lang: pipeline(lang, model=model) for lang in ("en", "es")}
    for lang, text, word, label in CASES:
        assert (word, label) in [(token.text, token._.factuality) for token in nlps[lang](text)], text


@pytest.mark.parametrize("model", BUNDLED)
def test_results_do_not_depend_on_the_batch(model, assert_same):
    nlp = pipeline(model=model)
    texts = [EXAMPLE, "", "🙂 " + "a" * 5000, *(text for _, text, _, _ in CASES)]
    assert_same(nlp.pipe(texts), map(nlp, texts))


@pytest.mark.parametrize("model", BUNDLED)
def test_sentence_longer_than_the_window_is_labelled_to_its_end(model):
    text = "Crews from Llanfairpwllgwyngyll and " * 56 + "the mayor said that the dam did not burst"
    assert pipeline(model=model)(text)[-1]._.factuality == "CF"


def test_small_saves_and_loads_without_the_hub(tmp_path, monkeypatch, assert_same):
    monkeypatch.setattr("socket.socket.connect", None)
    nlp = pipeline(model="small")
    nlp.to_disk(tmp_path)
    assert_same([spacy.load(tmp_path)(EXAMPLE)], [nlp(EXAMPLE)])
