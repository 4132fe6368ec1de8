"""Files that this release and earlier ones wrote, with fixtures/make_saved_formats.py, still open and mean the same."""

from pathlib import Path

import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_factuality.corpora.formats import read_records
from spacy_factuality.corpora.gold import get_gold
from spacy_factuality.coverage.results import read_reports
from spacy_factuality.reports import to_record

SAVED = sorted((Path(__file__).parents[1] / "fixtures").glob("saved-*"))
pytestmark = pytest.mark.parametrize("folder", SAVED, ids=lambda folder: folder.name)


def stored_docs(path):
    return list(DocBin().from_disk(path).get_docs(Vocab()))


@pytest.mark.parametrize("kind", [".", "transformer"])
def test_pipeline_gives_the_results_that_it_gave(folder, kind, assert_same):
    docs = stored_docs(folder / kind / "results.spacy")
    assert_same(spacy.load(folder / kind / "pipeline").pipe(doc.text for doc in docs), docs)


def test_pipeline_gives_the_answers_about_spans_that_it_gave(folder, assert_same):
    docs = stored_docs(folder / "transformer/results.spacy")
    ask = spacy.load(folder / "transformer/pipeline").get_pipe("factuality").ask
    answers = list(srsly.read_jsonl(folder / "transformer/answers.jsonl"))
    asked = [ask(docs[answer["doc"]], docs[answer["doc"]][slice(*answer["span"])]).to_dict() for answer in answers]
    assert len({verdict["label"] for verdict in asked}) > 1
    assert_same(asked, [answer["verdict"] for answer in answers])


def test_docbin_holds_what_the_json_lines_do(folder, assert_same):
    docs, lines = stored_docs(folder / "results.spacy"), list(srsly.read_jsonl(folder / "results.jsonl"))
    assert (docs[0]._.factuality, docs[0][-2]._.factuality) == ("CT-", "CF")
    for key in ("text", "mentions", "events"):
        assert_same([to_record(doc)[key] for doc in docs], [line[key] for line in lines])


def test_json_lines_can_be_summarised(folder):
    reports, faults = read_reports(folder / "results.jsonl")
    answers = [report.answers["the bridge collapsed"] for report in reports[:3]]
    assert [answer and answer.label for answer in answers] == ["CT-", "CT+", None] and not faults


def test_gold_opens_in_both_its_forms(folder):
    records, docs = list(read_records(folder / "gold.jsonl")), stored_docs(folder / "gold.spacy")
    assert [get_gold(doc) for doc in docs] == records
    assert records[0]["events"][0]["verdict"] == "CT-"
