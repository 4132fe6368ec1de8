"""Which claim reader `factuality` asks, and which it saves."""

import copy
import shutil

import pytest
import spacy

from spacy_factuality.corpora.gold import get_gold, record_to_doc
from spacy_factuality.pipeline import factuality
from spacy_factuality.pipeline.claim_factuality import reader_of
from spacy_factuality.training.reader import make_example

TEXT = "The mayor resigned on Monday. The mill did not close."
pytestmark = pytest.mark.usefixtures("tiny_as_bundled")


def answer(nlp):
    """The tiny reader says CT-, also as the bundled one, and the other reader says Uu."""
    return nlp.get_pipe("factuality").ask(nlp.make_doc(TEXT), "the mill closed")


@pytest.fixture(scope="module")
def other_reader(tiny_reader, tmp_path_factory):
    nlp, path = spacy.load(tiny_reader), tmp_path_factory.mktemp("other")
    reader_of(nlp).network.output.bias.data[4] = 100
    nlp.to_disk(path)
    return str(path)


@pytest.fixture
def host(make_nlp, bare_model, tiny_model, other_reader, monkeypatch):
    """Like `make_nlp`, with short names for folders. The bare model stands in for both bundled ones."""
    load = factuality.load_model
    monkeypatch.setattr(factuality, "load_model", lambda name: load(bare_model if name in ("base", "small") else name))
    folders = {"bare": bare_model, "tiny": tiny_model, "other": other_reader}
    return lambda **config: make_nlp(**{key: folders.get(value, value) for key, value in config.items()})


def test_a_model_without_a_reader_shares_the_bundled_one_from_the_first_claim(host, tiny_as_bundled):
    nlp = host(model="bare")
    doc, component = nlp(TEXT), nlp.get_pipe("factuality")
    assert component.ask(doc, doc[2:3]) == "CT+" and component.ask_many(doc, []) == component.check(doc, "") == []
    assert tiny_as_bundled.cache_info().misses == 0
    assert answer(nlp) == answer(host(model="small")) == "CT-"
    assert tiny_as_bundled.cache_info().misses == 1


def test_a_claim_does_not_load_a_bundled_model(make_nlp, monkeypatch):
    monkeypatch.setattr(factuality, "load_model", None)
    assert answer(make_nlp(model="base")) == "CT-"


def test_the_named_reader_comes_before_the_models_and_that_before_the_bundled(host, tiny_as_bundled):
    assert [answer(host(model=model, reader="other")) for model in ("base", "bare", "tiny")] == ["Uu"] * 3
    assert answer(host(model="tiny")) == "CT-" and tiny_as_bundled.cache_info().misses == 0


def test_a_reader_that_is_none_is_named(host):
    with pytest.raises(ValueError, match="has no claim_factuality component"):
        answer(host(reader="bare"))
    with pytest.raises(ValueError, match="no factuality model 'mistyped'"):
        answer(host(reader="mistyped"))


@pytest.mark.parametrize(
    ("config", "saved"),
    [
        ({"model": "base"}, "CT-"),
        ({"model": "base", "save_reader": False}, None),
        ({"model": "small"}, None),
        ({"model": "small", "save_reader": True}, "CT-"),
        ({"model": "bare"}, None),
        ({"model": "tiny"}, "CT-"),
        ({"model": "tiny", "save_reader": False}, None),
        ({"model": "tiny", "reader": "other"}, "Uu"),
        ({"model": "small", "reader": "other"}, "Uu"),
        ({"model": "tiny", "reader": "other", "save_reader": False}, None),
    ],
    ids=str,
)
def test_save_reader_decides_what_disk_export_and_bytes_hold(host, config, saved, tmp_path, monkeypatch):
    nlp = host(**config)
    expected, data = answer(nlp), nlp.to_bytes()
    nlp.to_disk(tmp_path / "host")
    nlp.get_pipe("factuality").export(tmp_path / "exported")
    assert answer(nlp).scores == expected.scores
    if saved:  # Neither the pretrained model nor any other pipeline is needed again.
        monkeypatch.setattr("spacy_factuality.claims.architecture.pretrained_folder", None)
        monkeypatch.setattr(factuality, "bundled_reader_pipeline", None)
        monkeypatch.setattr(factuality, "load_model", None)
    for loaded in (spacy.load(tmp_path / "host"), host(**config).from_bytes(data)):
        assert bool(reader_of(loaded.get_pipe("factuality").inner)) == bool(saved)
        assert answer(loaded).scores == pytest.approx(expected.scores, abs=1e-6 if saved else 0.01)
        assert loaded(TEXT)._.factuality == "CT+"
    reader = reader_of(spacy.load(tmp_path / "exported"))
    assert (reader and reader.ask_many(nlp.make_doc(TEXT), ["the mill closed"])[0]) == saved


@pytest.fixture(scope="module")
def reader_first(tiny_model, tmp_path_factory):
    """The tiny model as another training config leaves it: the reader comes first, and has settings to start from."""
    path = shutil.copytree(tiny_model, tmp_path_factory.mktemp("first") / "model")
    config = spacy.util.load_config(path / "config.cfg")
    config["nlp"]["pipeline"] = ["claim_factuality", *config["nlp"]["pipeline"][:-1]]
    config["initialize"]["components"]["claim_factuality"] = {"start": "bundled"}
    config.to_disk(path / "config.cfg")
    return str(path)


@pytest.mark.parametrize("config", [{"model": "base"}, {}, {"save_reader": False}, {"reader": "other"}], ids=str)
def test_saving_leaves_the_live_pipeline_as_it_was(host, reader_first, config, tmp_path):
    nlp = host(**{"model": reader_first} | config)
    inner = nlp.get_pipe("factuality").inner
    before = inner.pipeline, copy.deepcopy(inner.config), answer(nlp).scores
    nlp.to_bytes()
    (tmp_path / "file").touch()
    with pytest.raises(OSError):
        nlp.get_pipe("factuality").export(tmp_path / "file")
    assert (inner.pipeline, inner.config, answer(nlp).scores) == before


def test_a_saved_reader_is_saved_again(host, tmp_path):
    host(model="small", reader="other").to_disk(tmp_path / "first")
    spacy.load(tmp_path / "first").to_disk(tmp_path / "second")
    assert answer(host(model=str(tmp_path / "second/factuality/pipeline"))) == "Uu"


def test_a_reader_that_is_named_on_loading_comes_before_the_saved_one(host, other_reader, tmp_path):
    nlp = host(model="base")
    nlp.to_disk(tmp_path)
    assert answer(spacy.load(tmp_path, config={"components.factuality.reader": other_reader})) == "Uu"
    assert answer(host(model="base", reader="other").from_bytes(nlp.to_bytes())) == "Uu"


def test_descriptions_are_not_scored_without_a_reader_of_ones_own(host, tiny_examples, tiny_as_bundled):
    assert "ask_accuracy" not in host(model="base").evaluate(tiny_examples())
    assert tiny_as_bundled.cache_info().misses == 0


@pytest.mark.parametrize("attr", ["factuality", "status"])
def test_the_reader_that_answers_is_the_one_that_is_scored(host, tiny_examples, attr):
    def recall(**config):
        golds = [record_to_doc(get_gold(example.reference), attr=attr) for example in tiny_examples()]
        return host(attr=attr, **config).evaluate([make_example(gold, attr=attr) for gold in golds])[
            "ask_absent_recall"
        ]

    assert (recall(), recall(reader="other"), recall(model="bare", reader="other")) == (1, 0, 0)
