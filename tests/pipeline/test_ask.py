from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from spacy_factuality.claims.network import ANSWERS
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


def test_a_string_is_no_doc(nlp):
    component = nlp.get_pipe("factuality")
    calls = [(component.ask, "it fell"), (component.ask, nlp(TEXT)[2:3]), (component.ask_many, ["it fell"])]
    for call, event in [*calls, (component.check, "It fell."), (component.inner.get_pipe("doc_factuality").ask, "it")]:
        with pytest.raises(TypeError, match=r"Expected a Doc, not str. Make one with nlp\(text\)"):
            call(TEXT, event)


@pytest.mark.parametrize("text", [TEXT, "".join(f"The ferry sank on {day}. " for day in range(40)) + DENIED], ids=len)
def test_many_claims_get_exactly_the_answers_of_each_alone_in_any_order(nlp, ask, text):
    claims = [
        "the mill closed",
        "the bridge collapsed",
        "the mayor resigned",
        "the ferry sank " * 20,
        "the mill closed",
    ]
    doc, ask_many = nlp(text), nlp.get_pipe("factuality").ask_many
    nlp.get_pipe("factuality").reader.network.output.bias.data[ANSWERS.index(None)] = -100  # Scores for every claim.
    alone = [ask(doc, claim).to_dict() for claim in claims]
    assert len({verdict["score"] for verdict in alone}) > 1
    for order in ([0, 1, 2, 3, 4], [3, 4, 2, 1, 0], [2, 0]):
        ask(nlp.make_doc(DENIED), "the bridge collapsed")
        verdicts = ask_many(doc, (claims[number] for number in order))
        assert [verdict.to_dict() for verdict in verdicts] == [alone[number] for number in order]


def test_many_claims_must_be_a_list_of_strings(nlp):
    doc, ask_many = nlp(TEXT), nlp.get_pipe("factuality").ask_many
    for claims, message in [
        ("it fell", "not one string"),
        ([doc[2:3]], "not Span"),
        (["it fell", None], "not NoneType"),
    ]:
        with pytest.raises(TypeError, match=message):
            ask_many(doc, claims)


def test_threads_that_ask_about_different_texts_get_their_own_answers(nlp, ask):
    docs = [nlp(TEXT), nlp(DENIED)] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, docs, ["the mill closed"] * 20)) == ["CT-", None] * 10


@pytest.mark.parametrize("as_doc", [False, True])
def test_check_judges_each_sentence_of_a_summary(nlp, ask, as_doc):
    summary = "The mayor resigned. The **mill** closed.\n\n* * *\n\nThe bridge collapsed."
    doc = nlp(TEXT)
    checked = nlp.get_pipe("factuality").check(doc, nlp.make_doc(summary) if as_doc else summary)
    assert [(sentence.text, verdict) for sentence, verdict in checked] == [
        ("The mayor resigned.", "CT+"),
        ("The **mill** closed.", "CT-"),
        ("The bridge collapsed.", None),
    ]
    sentence, verdict = checked[1]
    assert sentence.doc.text == summary and verdict.to_dict() == ask(doc, "The mill closed.").to_dict()


@pytest.mark.parametrize("kind", [".", "transformer"])
def test_a_pipeline_from_before_the_reader_sends_descriptions_to_the_bundled_one(kind, tiny_as_bundled):
    nlp = spacy.load(Path(__file__).parents[1] / "fixtures/saved-0.1.0" / kind / "pipeline")
    doc, component = nlp.make_doc(TEXT), nlp.get_pipe("factuality")
    (expected,) = tiny_as_bundled("numpy").get_pipe("claim_factuality").ask_many(doc, ["the mill closed"])
    for ask in (component.ask, component.inner.get_pipe("doc_factuality").ask):
        assert ask(doc, "the mill closed").scores == expected.scores and ask(doc, "the bridge collapsed") is None
