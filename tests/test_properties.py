import json

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_factuality.reports import to_record
from spacy_factuality.text.layout import MAX_SENTENCE_TOKENS, get_layout

PARTS = ["The mill did not close", "collapsed", " ", " ", ". ", "? ", "。", "\n", "\r\n", "\xa0", "\u2028", '"', ","]
texts = st.lists(st.text(max_size=8) | st.sampled_from(PARTS), max_size=20).map("".join)
seeded = settings(max_examples=30, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module", params=[("tiny_model", "en"), ("bert_model", "zh")], ids=lambda pair: pair[0])
def nlp(request, tiny_reader):
    nlp = spacy.blank(request.param[1])
    nlp.add_pipe("factuality", config={"model": request.getfixturevalue(request.param[0]), "reader": tiny_reader})
    return nlp


def objects(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from objects(item)


@seeded
@given(text=texts, claim=texts.filter(str.strip))
def test_any_text_gives_offsets_inside_it_and_scores_that_sum_to_one(nlp, text, claim):
    doc = nlp(text)
    assert doc.text == text
    for item in objects(to_record(doc, asked={claim: nlp.get_pipe("factuality").ask(doc, claim)})):
        if "start" in item:
            assert 0 <= item["start"] < item["end"] <= len(text)
            assert item["text"] == text[item["start"] : item["end"]]
        if "scores" in item:
            assert sum(item["scores"].values()) == pytest.approx(1) and min(item["scores"].values()) >= 0


@seeded
@given(text=texts, data=st.data())
def test_any_span_can_be_asked_about(nlp, text, data):
    doc = nlp.make_doc(f"{text} it")
    start = data.draw(st.integers(0, len(doc) - 1))
    span = doc[start : data.draw(st.integers(start + 1, len(doc)))]
    verdict = nlp.get_pipe("factuality").ask(doc, span)
    if verdict is None:
        assert not any(map(str.isalnum, span.text))
    else:
        assert [mention["text"] for mention in verdict.to_dict()["mentions"]] == [span.text]


@seeded
@given(text=texts)
def test_writing_and_reading_back_changes_nothing(nlp, text):
    doc = nlp(text)
    record = to_record(doc)
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(Vocab())
    assert to_record(stored) == to_record(Doc(Vocab()).from_bytes(doc.to_bytes())) == record
    assert json.loads(json.dumps(record)) == record


@seeded
@given(text=texts)
def test_every_word_is_in_exactly_one_sentence(nlp, text):
    doc = nlp.make_doc(text)
    sentences = [[t.i for t in doc[start:end] if not t.is_space] for start, end in get_layout(doc).sentences.tolist()]
    assert sum(sentences, []) == [token.i for token in doc if not token.is_space]
    assert all(0 < len(sentence) <= MAX_SENTENCE_TOKENS for sentence in sentences)
