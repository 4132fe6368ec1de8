"""`spacy train` chooses its checkpoint by `nlp.evaluate`, which has to agree with our `evaluate`."""

import pytest
import spacy

from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.training.evaluation import evaluate, load_pipeline
from spacy_factuality.training.reader import GOLD_TARGETS, make_example

TEXT = "The mayor resigned on Monday. The mill did not close."
KEYS = ("mention_macro_f", "mention_accuracy", "mention_found_f", "verdict_macro_f")


def span(word, label="F", **details):
    return {"start": TEXT.index(word), "end": TEXT.index(word) + len(word), "label": label, **details}


GOLDS = {
    "missed": [{"spans": [span("resigned"), span("Monday", "U"), span("not close", "CF")], "verdict": "CT+"}],
    "entities": [{"spans": [span("mill", "CF", entity=True), span("mayor", entity=True)]}, {"spans": []}],
    "partial": [{"spans": [span("resigned"), span("Monday", "U")], "unlabelled": True}],
}


def both_scores(nlp, model, records):
    golds = [record_to_doc({"lang": "en", "text": TEXT, **record}) for record in records]
    scores = nlp.evaluate([make_example(gold) for gold in golds]), evaluate(model, golds, ask=False)
    return [{key: own[key] for key in KEYS if own.get(key) is not None} for own in scores]


@pytest.mark.parametrize("gold", GOLDS)
@pytest.mark.parametrize("targets", [None, GOLD_TARGETS])
def test_training_scores_as_evaluate_does(tiny_model, gold, targets):
    config = {"components.token_factuality.targets": targets}
    training, final = both_scores(*(spacy.load(tiny_model, config=config) for _ in range(2)), GOLDS[gold])
    assert "mention_macro_f" in training and training == pytest.approx(final)


def test_so_does_a_host_pipeline(nlp, tiny_model):
    training, final = both_scores(nlp, load_pipeline(tiny_model), GOLDS["missed"])
    assert training == pytest.approx(final)


def test_entities_give_no_ground_for_detection(tiny_model):
    records = [*GOLDS["entities"], {"spans": [span("resigned"), span("close", "CF")]}]
    for scores in both_scores(spacy.load(tiny_model), load_pipeline(tiny_model), records):
        assert scores["mention_found_f"] == pytest.approx(1)
