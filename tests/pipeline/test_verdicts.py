import pytest

DENIED = "Posts claimed the bridge collapsed. The mayor said the bridge did not collapse."


def test_training_fits_both_levels(nlp, tiny_examples):
    scores = nlp.evaluate(tiny_examples())
    for name in ("mention_found_f", "mention_accuracy", "verdict_accuracy", "ask_accuracy", "link_f"):
        assert scores[name] == pytest.approx(1), name


def test_negated_description_gets_the_mirrored_verdict(nlp):
    doc, ask = nlp(DENIED), nlp.get_pipe("factuality").ask
    assert (ask(doc, "the bridge collapsed"), ask(doc, "the bridge did not collapse")) == ("CT-", "CT+")
