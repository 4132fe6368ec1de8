"""Gold that marks only entities says nothing of events."""

import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import DocBin, Span

from spacy_factuality.corpora.gold import get_gold, record_to_doc
from spacy_factuality.mentions.gold import tagger_gold
from spacy_factuality.training.reader import make_example, make_reader

NLP = spacy.blank("en")
ENTITY = {"text": "Crews found no gas", "spans": [{"start": 15, "end": 18, "label": "CF", "entity": True}]}
EVENT = {"text": "It fell", "spans": [{"start": 3, "end": 7, "label": "F"}]}
UNMARKED = {"text": "Crews left", "spans": []}


def targets(examples):
    return tagger_gold([example.predicted for example in examples], [get_gold(e.reference) for e in examples])


def non_events(path):
    """How many words of each text are taught as no event, when it has a batch to itself."""
    return [(targets([example]).is_event == 0).sum() for example in make_reader(path)(NLP)]


def plain_docs(entity_type):
    marked, unmarked = NLP(ENTITY["text"]), NLP(UNMARKED["text"])
    marked.ents = [Span(marked, 3, 4, entity_type)]
    marked.spans["factuality"], unmarked.spans["factuality"] = [Span(marked, 3, 4, "CF")], []
    return [marked, unmarked]


WRITERS = {
    "en-lines.txt": lambda path: path.write_text("Crews found no <gas|CF|no>\nCrews left\n"),
    "en-documents.txt": lambda path: path.write_text("==\n| Crews found no <gas|CF|no>\n==\n| Crews left\n"),
    "records.jsonl": lambda path: srsly.write_jsonl(path, [ENTITY, UNMARKED]),
    "converted.spacy": lambda path: DocBin(docs=map(record_to_doc, [ENTITY, UNMARKED])).to_disk(path),
    "plain.spacy": lambda path: DocBin(docs=plain_docs("SUBSTANCE")).to_disk(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_entities_teach_their_labels_and_nothing_of_events(name, tmp_path):
    WRITERS[name](tmp_path / name)
    assert non_events(tmp_path / name) == [0, 0]
    gold = targets(make_reader(tmp_path / name)(NLP))
    assert np.isnan(gold.is_event).all() and gold.allowed.tolist() == [[False, True, False, False, False]]


def test_examples_that_no_reader_made_are_settled_too():
    assert np.isnan(targets([make_example(record_to_doc(record)) for record in (ENTITY, UNMARKED)]).is_event).all()


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([EVENT, UNMARKED], [1, 2]),
        ([EVENT, ENTITY, UNMARKED], [1, 0, 0]),
        ([ENTITY, UNMARKED | {"unlabelled": False}], [0, 2]),
        ([ENTITY | {"unlabelled": False}, UNMARKED], [3, 2]),
    ],
)
def test_complete_gold_still_teaches_what_is_no_event(records, expected, tmp_path):
    srsly.write_jsonl(tmp_path / "gold.jsonl", records)
    assert non_events(tmp_path / "gold.jsonl") == expected


@pytest.mark.parametrize("entity_type", ["CF", "EVENT"])
def test_events_may_be_kept_in_ents(entity_type, tmp_path):
    DocBin(docs=plain_docs(entity_type)).to_disk(tmp_path / "gold.spacy")
    assert non_events(tmp_path / "gold.spacy") == [3, 2]


def test_inline_document_with_only_a_verdict_teaches_nothing_of_mentions(tmp_path):
    (tmp_path / "en-gold.txt").write_text("==\n| The dam held.\n@1* CT- the dam burst\n")
    assert non_events(tmp_path / "en-gold.txt") == [0]
