"""`claim_factuality`, outside `factuality`."""

import json
import shutil

import pytest
import safetensors.torch
import spacy

from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.encoders.wrapping import deferred, trained_weights
from spacy_factuality.training.cache import use_cache
from spacy_factuality.training.reader import make_example

TEXT = "The mayor resigned on Monday. The mill did not close."
NAME = "claim_factuality"


def answers(nlp):
    """Rounded: the same weights give other last digits from a file than from bytes."""
    verdicts = nlp.get_pipe(NAME).ask_many(nlp.make_doc(TEXT), ["the mill closed", "the mayor resigned", "it sank"])
    return [verdict and (verdict.label, round(verdict.score, 4), verdict.description.text) for verdict in verdicts]


@pytest.fixture
def initialised(new_reader, tiny_claims):
    def make(start=None, **settings):
        nlp = new_reader(**settings)
        nlp.config["initialize"]["components"][NAME] = {"start": start}
        nlp.initialize(tiny_claims)
        return nlp

    return make


@pytest.fixture
def pretrained(tiny_deberta, tmp_path):
    """A copy of the tiny DeBERTa, to spoil or to delete."""
    return shutil.copytree(tiny_deberta, tmp_path / "pretrained")


def edit_json(path, change):
    content = json.loads(path.read_text(encoding="utf-8"))
    change(content)
    path.write_text(json.dumps(content))


def test_it_overfits(initialised, tiny_reader, tiny_claims):
    assert initialised().evaluate(tiny_claims())["ask_overall_accuracy"] < 0.9
    scores = spacy.load(tiny_reader).evaluate(tiny_claims())
    assert scores["ask_overall_accuracy"] == scores["ask_macro_f"] == scores["ask_absent_recall"] == 1


def test_it_adds_nothing_to_a_doc(tiny_reader):
    nlp = spacy.load(tiny_reader)
    assert nlp(TEXT).to_bytes() == next(nlp.pipe([TEXT])).to_bytes() == nlp.make_doc(TEXT).to_bytes()


def test_disk_and_bytes_need_no_pretrained_folder(initialised, new_reader, tiny_reader, pretrained, tmp_path):
    nlp = initialised(tiny_reader, name=str(pretrained))
    expected, data = answers(nlp), nlp.to_bytes()
    nlp.to_disk(tmp_path / "saved")
    del nlp
    shutil.rmtree(pretrained)
    assert expected[0][0] == "CT-"
    assert (
        answers(spacy.load(tmp_path / "saved")) == answers(new_reader(name="never read").from_bytes(data)) == expected
    )


def test_it_can_be_saved_over_the_folder_that_it_came_from(tiny_reader, tmp_path):
    nlp = spacy.load(path := shutil.copytree(tiny_reader, tmp_path / "reader"))
    nlp.to_disk(path)
    assert answers(nlp) == answers(spacy.load(path)) == answers(spacy.load(tiny_reader))


@pytest.mark.parametrize("way", ["disk", "bytes"])
def test_loading_forgets_how_another_tokenizer_cut_the_last_text(initialised, tiny_reader, pretrained, way):
    edit_json(pretrained / "tokenizer.json", lambda content: content.update(normalizer=None))
    nlp, trained = initialised(name=str(pretrained)), spacy.load(tiny_reader)
    answers(nlp)
    assert answers(nlp.from_disk(tiny_reader) if way == "disk" else nlp.from_bytes(trained.to_bytes())) == answers(
        trained
    )


@pytest.mark.parametrize("loaded", [False, True])
def test_an_update_changes_adapters_and_head_alone(initialised, tiny_reader, tiny_claims, loaded):
    nlp = spacy.load(tiny_reader) if loaded else initialised()
    model = nlp.get_pipe(NAME).model
    before = {key: value.clone() for key, value in deferred(model).state_dict().items()}
    nlp.update(tiny_claims(), sgd=nlp.create_optimizer())
    changed = {key for key, value in deferred(model).state_dict().items() if not value.equal(before[key])}
    assert {"module.output.weight", "module.transformer.layers.1.value.up"} <= changed <= set(trained_weights(model))
    assert not any(".finder." in key or ".layers.0." in key for key in changed)
    assert {key.rpartition(".")[2] for key in changed if ".transformer." in key} <= {"up", "down"}


def test_cached_lower_layers_give_the_same_loss(initialised, tiny_claims, tmp_path, monkeypatch):
    nlp = initialised()
    expected = pytest.approx(nlp.update(tiny_claims(), sgd=False), rel=0.01)
    assert use_cache(nlp, tmp_path).update(tiny_claims(), sgd=False) == expected
    monkeypatch.setattr(nlp.get_pipe(NAME).network.transformer, "embed", None)
    assert nlp.update(tiny_claims(), sgd=False) == expected


def test_start_goes_on_from_a_trained_reader(initialised, tiny_reader, tiny_model):
    assert answers(initialised(tiny_model)) == answers(spacy.load(tiny_reader)) != answers(initialised())


def test_training_on_from_the_bundled_reader_leaves_that_as_it_was(initialised, tiny_claims, tiny_as_bundled):
    nlp, bundled = initialised("bundled"), tiny_as_bundled("numpy")
    before = answers(bundled)
    assert answers(nlp) == before
    nlp.update(tiny_claims(), sgd=nlp.create_optimizer())
    assert answers(nlp) != before == answers(bundled)


def test_start_needs_a_reader_of_the_same_shape(initialised, tiny_reader, bare_model):
    for start, settings in [(tiny_reader, {"rank": 2}), (tiny_reader, {"layers": 2}), (bare_model, {})]:
        with pytest.raises(ValueError, match="holds no claim reader with this one's pretrained model, rank and layers"):
            initialised(start, **settings)


def test_start_needs_the_same_pretrained_weights(initialised, tiny_reader, pretrained):
    weights = safetensors.torch.load((pretrained / "model.safetensors").read_bytes())
    safetensors.torch.save_file({key: 1.1 * value for key, value in weights.items()}, pretrained / "model.safetensors")
    with pytest.raises(ValueError, match="holds no claim reader with this one's pretrained model"):
        initialised(tiny_reader, name=str(pretrained))


def test_gold_without_claims_teaches_nothing(new_reader, tiny_reader):
    examples = [make_example(record_to_doc({"lang": "en", "text": text, "verdict": "CT+"})) for text in (TEXT, "")]
    nlp = spacy.load(tiny_reader)
    assert nlp.update(examples) == {NAME: 0} and answers(nlp) == answers(spacy.load(tiny_reader))
    with pytest.raises(ValueError, match='learns from "events" with a "description"'):
        new_reader().initialize(lambda: examples)


def test_wrong_settings_name_their_cause(new_reader, initialised, pretrained):
    with pytest.raises(ValueError, match="'claim_factuality' is untrained. Train it"):
        answers(new_reader())
    with pytest.raises(ValueError, match="must be at least 1"):
        new_reader(rank=0)
    edit_json(pretrained / "config.json", lambda content: content.update(id2label={"0": "sad", "1": "glad"}))
    with pytest.raises(ValueError, match=r"needs an entailment model.*\['sad', 'glad'\]"):
        initialised(name=str(pretrained))
