from pathlib import Path

import pytest
import safetensors.torch
import spacy
import srsly
import torch

from spacy_factuality.corpora.formats import read_records
from spacy_factuality.encoders.bundled import load_bundle
from spacy_factuality.training import bundle

SAVED = Path(__file__).parents[1] / "fixtures" / "saved-0.1.0"
LIKE_SMALL, LIKE_BASE = (SAVED / kind / "pipeline/factuality/pipeline" for kind in (".", "transformer"))
GOLD = list(read_records(SAVED / "gold.jsonl"))


def bundled(records, folder):
    for level in ("mentions", "verdicts"):
        (folder / f"{level}-dev").mkdir()
        srsly.write_jsonl(folder / f"{level}-dev" / "gold.jsonl", records)
    bundle.main(str(LIKE_SMALL), folder, folder / "bundle")
    return load_bundle(folder / "bundle")


def temperatures(nlp):
    return [float(nlp.get_pipe(name).head.temperature) for name in ("token_factuality", "doc_factuality")]


def test_temperature_makes_scores_as_sure_as_they_are_right():
    """Odds of 16 to 1 that hold 4 times in 5. A row with no gold counts for nothing."""
    allowed = [[True, False]] * 4 + [[False, True], [False, False]]
    assert bundle.fit_temperature([[16 / 17, 1 / 17]] * 6, allowed) == pytest.approx(2, rel=0.02)


def test_bundle_gives_its_pipelines_labels_and_is_surer_of_verdicts_that_are_all_right(tmp_path):
    def labels(nlp):
        docs = nlp.pipe(record["text"] for record in GOLD)
        return [(doc._.factuality.label, [(s.text, s.label_) for s in doc.spans["factuality"]]) for doc in docs]

    nlp = bundled(GOLD, tmp_path)
    assert labels(nlp) == labels(spacy.load(LIKE_SMALL)) and temperatures(nlp)[1] == 0.5


def test_bundle_is_less_sure_where_it_is_wrong(tmp_path):
    wrong = {"text": "The mill did not close.", "spans": [{"start": 17, "end": 22, "label": "F"}], "verdict": "CT+"}
    assert temperatures(bundled([wrong], tmp_path)) == [4, 4]


@pytest.mark.parametrize("record", [{"verdict": "CT+"}, {"spans": [{"start": 3, "end": 7}], "verdict": "CT+"}])
def test_dev_data_without_labels_is_named_and_nothing_is_written(record, tmp_path):
    with pytest.raises(ValueError, match="no label to calibrate on"):
        bundled([{"text": "It fell.", **record}], tmp_path)
    assert not (tmp_path / "bundle").exists()


def test_bundle_holds_only_the_adapters_of_a_transformer_in_half_precision(tmp_path):
    bundle.write_bundle(spacy.load(LIKE_BASE), tmp_path)
    weights = safetensors.torch.load_file(tmp_path / "weights.safetensors")
    assert {key.rpartition(".")[2] for key in weights if key.startswith("tok2vec/")} == {"up", "down"}
    assert {value.dtype for value in weights.values()} == {torch.float16}
