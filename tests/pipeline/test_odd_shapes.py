"""Texts that are legal, but unlike any in a corpus."""

from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_factuality.text.layout import get_layout
from spacy_factuality.verdicts import scopes


def test_target_before_the_first_word_is_not_described_by_the_whole_text(make_nlp):
    nlp = make_nlp(targets="mine")
    doc = nlp.make_doc('\n"The mayor resigned." The mill did not close.')
    doc.spans["mine"] = [doc[:1]]
    assert "mill" not in nlp(doc)._.factuality.description.text


def test_long_row_of_dots_is_one_sentence():
    assert len(get_layout(Doc(Vocab(), words=["." * 300_000])).sentences) == 1


def test_event_with_many_mentions_looks_for_far_sentences_from_a_bounded_number(nlp, monkeypatch):
    find, seen = scopes._relevant_part, []
    monkeypatch.setattr(scopes, "_relevant_part", lambda *given: seen.append(len(given[2])) or find(*given))
    doc = nlp.make_doc("The mayor resigned. " * 500)
    verdict = nlp.get_pipe("factuality").ask(doc, [doc[start : start + 1] for start in range(2, len(doc), 4)])
    assert len(verdict.mentions) == 500 and seen == [scopes.BLOCK]
