from collections import Counter

import pytest
import spacy
import srsly
from spacy.tokens import DocBin

from spacy_factuality.corpora.gold import get_gold, record_to_doc
from spacy_factuality.text.layout import get_layout
from spacy_factuality.training.reader import GOLD_TARGETS, make_claim_batcher, make_reader

NLP = spacy.blank("xx")
RECORD = {
    "lang": "en",
    "text": "It didn't burst it held",
    "spans": [{"start": 10, "end": 15, "label": ["CF", "U"]}],
    "sentences": [{"start": 0, "end": 15}, {"start": 16, "end": 23}],
    "verdict": "CT-",
}


@pytest.mark.parametrize(("given_sentences", "count"), [(False, 1), (True, 2)])
def test_predicted_doc_gets_what_is_given_but_no_labels(tmp_path, given_sentences, count):
    DocBin(docs=[record_to_doc(RECORD)]).to_disk(tmp_path / "gold.spacy")
    (example,) = make_reader(tmp_path / "gold.spacy", given_sentences=given_sentences)(NLP)
    doc = example.predicted
    assert [token.text for token in doc[:3]] == ["It", "did", "n't"]
    assert {key: [(span.text, span.label_) for span in group] for key, group in doc.spans.items()} == {
        GOLD_TARGETS: [("burst", "")]
    }
    assert len(get_layout(doc).sentences) == count
    assert get_gold(example.reference)["events"] == [{"verdict": "CT-", "main": True}]


def test_shares_say_how_much_of_each_file_an_epoch_holds(tmp_path):
    for name in ("half", "twice", "once"):
        srsly.write_jsonl(tmp_path / f"{name}.jsonl", [{"text": name}] * 4)
    examples = make_reader(tmp_path, shares={"half": 0.5, "twice": 2})(NLP)
    assert Counter(example.text for example in examples) == {"half": 2, "twice": 8, "once": 4}


def test_missing_corpus_names_the_remedy(tmp_path):
    for path in (None, tmp_path / "absent.spacy"):
        with pytest.raises(ValueError, match="no corpus at .*--paths.train"):
            make_reader(path)(NLP)


def test_claims_are_batched_by_their_number_and_none_is_dropped(tiny_claims):
    examples = tiny_claims()
    batches = list(make_claim_batcher(10)(examples))
    assert [len(batch) for batch in batches] == [2, 2, 2] and sum(batches, []) == examples
    assert [len(batch) for batch in make_claim_batcher(1)(examples)] == [1] * 6
