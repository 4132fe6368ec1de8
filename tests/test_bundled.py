"""The committed weights. `base` and the claim reader download their pretrained models on first use."""

from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly

from spacy_factuality.encoders.bundled import BUNDLED

pytestmark = pytest.mark.usefixtures("shared_encoders")
PINNED = srsly.read_json(Path(__file__).parent / "fixtures" / "pinned.json")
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


@pytest.mark.parametrize("model", BUNDLED)
def test_scores_are_pinned(model):
    """A change to a feature, a threshold or the plain form moves these. Make it only with retrained weights."""
    texts = [case["text"] for case in PINNED["texts"]]
    for doc, case in zip(pipeline(model=model).pipe(texts), PINNED["texts"], strict=True):
        scores = [[event.scores[label] for label in ("CT+", "CT-", "PS+")] for event in doc._.factuality_events]
        assert np.array(scores) == pytest.approx(np.array(case[model]), abs=2e-3)


def test_claims_scores_are_pinned_and_the_same_under_both_models():
    for model in BUNDLED:
        nlp = pipeline(model=model)
        verdicts = nlp.get_pipe("factuality").ask_many(nlp.make_doc(PINNED["article"]), PINNED["claims"])
        assert [verdict and [verdict.label, pytest.approx(verdict.score, abs=2e-3)] for verdict in verdicts] == list(
            PINNED["claims"].values()
        )


def test_small_saves_and_loads_without_the_hub(tmp_path, monkeypatch, assert_same):
    monkeypatch.setattr("socket.socket.connect", None)
    nlp = pipeline(model="small")
    nlp.to_disk(tmp_path)
    assert_same([spacy.load(tmp_path)(EXAMPLE)], [nlp(EXAMPLE)])
