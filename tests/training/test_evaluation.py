import pytest

from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.training import evaluation
from spacy_factuality.training.evaluation import evaluate, load_pipeline

TEXT = "The mayor resigned on Monday.\nThe mill did not close."


def span(word, label="F", **details):
    return {"start": TEXT.index(word), "end": TEXT.index(word) + len(word), "label": label, **details}


def gold(**fields):
    return [record_to_doc({"lang": "en", "text": TEXT, **fields})]


@pytest.fixture
def pipeline(tiny_model):
    return load_pipeline(tiny_model)


@pytest.fixture
def passes(monkeypatch):
    """For each run of the pipeline: whether the mentions were given, and whether verdicts were made."""
    made, annotate = [], evaluation.annotate_gold

    def spy(*arguments, **settings):
        made.append((settings["given"], settings["verdicts"]))
        return annotate(*arguments, **settings)

    monkeypatch.setattr(evaluation, "annotate_gold", spy)
    return made


def test_a_mention_that_is_not_found_is_labelled_all_the_same(pipeline):
    figures = evaluate(pipeline, gold(spans=[span("resigned"), span("Monday"), span("close", "CF")]))
    assert (figures["mention_found_p"], figures["mention_found_r"]) == (1, pytest.approx(2 / 3))
    assert sum(sum(row.values()) for row in figures["mention_confusion"].values()) == 3


@pytest.mark.parametrize(
    ("fields", "expected", "levels"),
    [
        ({"verdict": "CT+"}, [(False, True)], {"verdict"}),
        ({"spans": [span("resigned")], "unlabelled": True}, [(True, False)], {"mention"}),
        ({"spans": [span("mill", entity=True)]}, [(True, False)], {"mention"}),
        ({"spans": [span("resigned", None)]}, [(False, False)], {"mention"}),
        ({"spans": [span("resigned")], "verdict": "CT+"}, [(True, False), (False, True)], {"mention", "verdict"}),
    ],
)
def test_only_the_passes_and_figures_that_the_gold_calls_for(pipeline, passes, fields, expected, levels):
    assert {key.split("_")[0] for key in evaluate(pipeline, gold(**fields))} == levels
    assert passes == expected


def test_ratings_and_cues_are_scored_where_the_gold_has_them(pipeline):
    cue = [TEXT.index("not"), TEXT.index("not") + 3]
    spans = [span("resigned", value=3), span("Monday", None, value=0), span("close", "CF", value=-3, cues=[cue])]
    figures = evaluate(pipeline, gold(spans=spans))
    assert figures["mention_pearson"] > 0.8 and figures["mention_cue_recall"] == 1


def test_links_are_scored_without_asking(pipeline, tiny_examples, monkeypatch):
    monkeypatch.setattr(type(pipeline.get_pipe("claim_factuality")), "ask_many", None)
    figures = evaluate(pipeline, [example.reference for example in tiny_examples()], ask=False)
    assert figures["link_f"] == 1 and not any(key.startswith("ask_") for key in figures)


def test_a_pipeline_with_targets_is_scored_on_given_mentions_alone(pipeline, passes):
    pipeline.get_pipe_config("token_factuality")["targets"] = "gold_targets"
    figures = evaluate(pipeline, gold(spans=[span("resigned")], verdict="CT+"))
    assert passes == [(True, True)]
    assert figures["verdict_accuracy"] == 1 and "mention_found_f" not in figures
