import pytest
import spacy
from spacy.tokens import Doc

from spacy_factuality.pipeline import text_cache

TEXT = "The mayor resigned on Monday. The mill did not close."
DENIED = "Posts claimed the bridge collapsed. The mayor said the bridge did not collapse."


@pytest.fixture
def ask(nlp):
    return nlp.get_pipe("factuality").ask


def test_verdict_depends_on_the_event_described(nlp, ask):
    doc = nlp(TEXT)
    answers = [ask(doc, event) for event in ("the mayor resigned", "the mill closed", "the bridge collapsed")]
    assert answers == ["CT+", "CT-", None]
    assert [span.text for span in answers[1].mentions] == ["close"] and answers[1].description.doc is doc


def test_negated_description_gets_the_opposite_verdict(nlp, ask):
    doc = nlp(DENIED)
    assert (ask(doc, "the bridge collapsed"), ask(doc, "the bridge did not collapse")) == ("CT-", "CT+")


def test_event_can_be_given_as_spans(nlp, ask):
    doc = nlp(TEXT)
    assert (ask(doc, doc[2:3]), ask(doc, [doc[10:11]])) == ("CT+", "CT-")
    mentions = ask(doc, iter([doc[9:11], doc[0:2]])).mentions
    assert [span.text for span in mentions] == ["The mayor", "not close"]


def test_spans_of_a_found_event_get_its_verdict(nlp, ask):
    doc = nlp(DENIED)
    assert ask(doc, doc._.factuality.mentions).scores == pytest.approx(doc._.factuality.scores, abs=1e-4)


def test_any_doc_can_be_asked_and_is_left_unchanged(nlp, ask, make_nlp):
    expected = ask(nlp(TEXT), "the mill closed").to_dict()
    fresh = make_nlp(targets="ents").get_pipe("factuality").ask
    for doc in (nlp(TEXT), nlp.make_doc(TEXT), Doc(spacy.blank("en").vocab).from_bytes(nlp(TEXT).to_bytes())):
        before = doc.to_bytes()
        mentions = {} if doc.user_data else {"mentions": []}
        assert fresh(doc, "the mill closed").to_dict() == expected | mentions
        assert fresh(doc, doc[2:3]) == "CT+"
        assert doc.to_bytes() == before


def test_text_is_encoded_once_for_spans_and_never_for_a_description(nlp, ask, encoded):
    doc, other = nlp.make_doc(TEXT), nlp.make_doc("The mill may close in spring.")
    for event in ("the mill closed", doc[10:11], doc[2:3], "the mayor resigned"):
        ask(doc, event)
    ask(other, "the mill closed")
    assert encoded == [TEXT]


def test_what_ask_remembers_is_bounded(nlp, ask, encoded, monkeypatch):
    monkeypatch.setattr(text_cache, "_CACHED_TOKENS", 30)
    docs = [nlp.make_doc(f"{TEXT} {number}") for number in range(8)]
    for doc in [*docs, docs[-2], docs[0]]:
        ask(doc, doc[2:3])
    assert [encoded.count(doc.text) for doc in (docs[0], docs[-2])] == [2, 1]


@pytest.mark.parametrize("text", ["", " \n"])
def test_blank_text_is_about_nothing(nlp, ask, text):
    assert ask(nlp(text), "the mill closed") is None


def test_bad_event_is_refused(nlp, ask):
    doc = nlp(TEXT)
    for event in ("", "  ", "word " * 300):
        with pytest.raises(ValueError, match="clause of 1 to 1000 characters"):
            ask(doc, event)
    for event in ([], doc[2:2], nlp(TEXT)[2:3], ["the mill closed"], doc[2], None):
        with pytest.raises(ValueError, match="description, or one or more non-empty spans of this Doc"):
            ask(doc, event)
