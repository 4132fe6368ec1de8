"""Texts that are legal, but unlike any in a corpus."""

import tracemalloc

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_factuality.events.words import shared_words
from spacy_factuality.text.layout import get_layout
from spacy_factuality.verdicts import scopes


def test_target_before_the_first_word_is_not_described_by_the_whole_text(make_nlp):
    nlp = make_nlp(targets="mine")
    doc = nlp.make_doc('\n"The mayor resigned." The mill did not close.')
    doc.spans["mine"] = [doc[:1]]
    assert "mill" not in nlp(doc)._.factuality.description.text


def test_long_row_of_dots_is_one_sentence():
    assert len(get_layout(Doc(Vocab(), words=["." * 300_000])).sentences) == 1


def test_shared_words_are_those_of_sets():
    random = np.random.default_rng(0)
    stems, others = random.integers(0, 9, 30), random.integers(0, 14, 30)
    bounds = np.sort(random.integers(0, 31, (20, 2)))
    first, second = ([set(text[a:b]) - {0} for a, b in bounds] for text in (stems, others))
    shared, size, other_size = shared_words(stems, bounds, others, bounds)
    assert shared.tolist() == [[len(a & b) for b in second] for a in first]
    assert (size[:, 0].tolist(), other_size[0].tolist()) == (list(map(len, first)), list(map(len, second)))


def test_shared_words_need_little_memory_for_a_large_vocabulary():
    stems = np.arange(1, 10_001)
    tracemalloc.start()
    shared_words(stems, np.array([[0, 5]]), stems, np.stack([stems - 1, stems], 1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


def test_event_with_many_mentions_looks_for_far_sentences_from_a_bounded_number(nlp, monkeypatch):
    find, seen = scopes._relevant_part, []
    monkeypatch.setattr(scopes, "_relevant_part", lambda *given: seen.append(len(given[2])) or find(*given))
    doc = nlp.make_doc("The mayor resigned. " * 500)
    verdict = nlp.get_pipe("factuality").ask(doc, [doc[start : start + 1] for start in range(2, len(doc), 4)])
    assert len(verdict.mentions) == 500 and seen == [scopes.BLOCK]
