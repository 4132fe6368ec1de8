import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from spacy.util import load_config, resolve_dot_names

from spacy_factuality.corpora.formats import read_records
from spacy_factuality.corpora.gold import get_gold, record_to_doc, unlabelled_regions
from spacy_factuality.training.reader import make_example, make_reader
from spacy_factuality.training.rehearsal import SAMPLE, mixed, spare_found_events
from spacy_factuality.training.rehearsal_sample import draw

ROOT = Path(__file__).parents[2]
TEXT = "The mayor resigned on Monday. The mill did not close."


def example(text, *words, **fields):
    spans = [{"start": text.index(word), "end": text.index(word) + len(word), "label": "F"} for word in words]
    return make_example(record_to_doc({"lang": "en", "text": text, "spans": spans, **fields}))


def test_shipped_sample_is_what_the_command_draws():
    assert list(srsly.read_jsonl(SAMPLE)) == draw(ROOT / "assets" / "written")


def test_sample_holds_no_text_of_the_starter_dev_set():
    held_out = {record["text"] for record in read_records(ROOT / "assets" / "starter" / "dev.jsonl")}
    assert held_out.isdisjoint(record["text"] for record in read_records(SAMPLE))


def test_config_rehearses_both_levels_from_any_folder_unless_turned_off(tmp_path, monkeypatch):
    shutil.copy(ROOT / "configs" / "finetune.cfg", tmp_path)
    monkeypatch.chdir(tmp_path)
    srsly.write_jsonl("own.jsonl", [{"text": "word " * 2000}])

    def read(corpus, **overrides):
        paths = {"paths.train": "own.jsonl", "paths.dev": "own.jsonl"}
        (reader,) = resolve_dot_names(load_config("finetune.cfg", paths | overrides, interpolate=True), [corpus])
        return [get_gold(example.reference) for example in reader(spacy.blank("xx"))]

    records = read("corpora.train")
    assert {record["lang"] for record in records if record.get("spans") and record.get("events")} >= {"en", "es"}
    assert len(read("corpora.dev")) == len(read("corpora.train", **{"corpora.train.rehearse": 0})) == 1


@pytest.mark.parametrize(("new", "ratio", "counts"), [(2, 1, (8, 8)), (2, 2, (4, 8)), (20, 1, (20, 20))])
def test_the_side_that_falls_short_is_repeated(new, ratio, counts):
    texts = [item.text for item in mixed([example("new")] * new, [example("old")] * 8, ratio)]
    assert (texts.count("new"), texts.count("old")) == counts


def test_empty_corpus_and_negative_ratio_are_refused(tmp_path):
    DocBin().to_disk(tmp_path / "empty.spacy")
    with pytest.raises(ValueError, match="has no text"):
        make_reader(tmp_path / "empty.spacy", rehearse=1)(spacy.blank("xx"))
    with pytest.raises(ValueError, match="0 for none, not -1"):
        mixed([example("new")], [example("old")], -1)


def spared(model, examples):
    spare_found_events(spacy.load(model), examples, "factuality")
    return [[TEXT[a:b] for a, b in unlabelled_regions(get_gold(item.reference))] for item in examples]


def test_gold_that_misses_most_events_does_not_unteach_them(tiny_model):
    with pytest.warns(UserWarning, match="leaves 2 of the 2 events"):
        assert spared(tiny_model, [example(TEXT, "mill"), example(TEXT)]) == [["resigned", "close"]] * 2


def test_gold_may_still_correct_what_the_model_finds(tiny_model):
    assert spared(tiny_model, [example(TEXT, "resigned"), example(TEXT)]) == [[], []]
    assert spared(tiny_model, [example(TEXT, "mill", unlabelled=False)]) == [[]]
