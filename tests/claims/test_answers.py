import pytest

from spacy_factuality.text.copies import make_doc

TEXT = "The mayor resigned on Monday. The mill did not close."
DENIED = "Posts claimed the bridge collapsed. The mayor said the bridge did not collapse."


@pytest.fixture
def ask(nlp):
    return nlp.get_pipe("factuality").ask


def test_evidence_is_the_sentence_that_decides(nlp, ask):
    doc = nlp.make_doc(TEXT)
    for claim, sentence in [("the mayor resigned", doc[:6]), ("the mill closed", doc[6:])]:
        verdict = ask(doc, claim)
        assert verdict.evidence[0].sentence == verdict.description == sentence and verdict.evidence[0].weight > 0.5
        assert sum(verdict.scores.values()) == pytest.approx(1)


def test_only_a_denied_rumour_is_disputed(nlp, ask):
    assert ask(nlp(DENIED), "the bridge collapsed").disputed and not ask(nlp(TEXT), "the mill closed").disputed


@pytest.mark.parametrize(
    ("before", "evidence", "after"),
    [
        ("<p>The <b>mayor</b> resigned on Monday.</p><p>", "The mill did <i>not</i> close.", "</p>"),
        ("The **mayor** resigned on Monday. ", "The [mill](https://example.com/mill) did **not** close.", ""),
        ("\ufeffThe may\xador resigned on\xa0Monday. ", "The mill did\u200b&nbsp;not clo\xadse.", "\r\n"),
        ("THE MAYOR RESIGNED ON MONDAY. ", "THE MILL DID NOT CLOSE.", ""),
    ],
    ids=["html", "markdown", "invisible", "capitals"],
)
def test_marked_up_text_gets_the_plain_answer_at_its_own_offsets(nlp, ask, before, evidence, after):
    verdict = ask(make_doc(nlp, before + evidence + after), "the mill closed")
    assert verdict.scores == ask(nlp.make_doc(TEXT), "the mill closed").scores
    first = verdict.to_dict()["evidence"][0]
    assert (first["start"], first["end"], first["text"]) == (len(before), len(before + evidence), evidence)


def test_marked_up_claim_gets_the_plain_answer(nlp, ask):
    doc = nlp(TEXT)
    assert ask(doc, " the **mill**\n clo\xadsed").to_dict() == ask(doc, "the mill closed").to_dict()


def test_mentions_come_from_the_docs_own_results(nlp, ask):
    (mention,) = ask(nlp(TEXT), "the mill closed").mentions
    assert (mention.text, mention.label_) == ("close", "CF")
    assert ask(nlp.make_doc(TEXT), "the mill closed").mentions == []


def test_mentions_stand_in_the_evidence_and_the_claim_has_a_word_for_them(nlp, ask):
    doc = nlp(DENIED)
    assert [span.text for span in doc.spans["factuality"]] == ["claimed", "collapsed", "said", "collapse"]
    assert [span.text for span in ask(doc, "the bridge collapsed").mentions] == ["collapse"]


@pytest.mark.parametrize("word", ["clo\xadse", "clo\u200bse", "cl<wbr>ose", "clos&#101;"])
def test_a_mention_with_markup_inside_it_is_named(nlp, ask, word):
    doc = nlp(make_doc(nlp, TEXT.replace("close", word)))
    assert [span.text for span in ask(doc, "the mill closed").mentions] == [word]
