from dataclasses import replace

import pytest
import spacy

from spacy_factuality.claims.indexed_text import IndexedText

MANY = " ".join(f"The mill did not close on {day}." for day in range(100, 160))


@pytest.fixture(scope="module")
def network(tiny_reader):
    """With no threshold on sentences, so that only room limits a passage."""
    network = spacy.load(tiny_reader).get_pipe("claim_factuality").network
    network.passage, network.thresholds = 24, replace(network.thresholds, sentence=0)
    return network


def passage_for(network, text, claim):
    return network.find(IndexedText(text, "en", network.lexicon), claim)


def test_a_short_text_is_read_whole_as_the_tokenizer_pairs_it(network):
    parts = ["The mayor resigned.", "The mill did not close.", "the mill closed"]
    passage = passage_for(network, " ".join(parts[:2]), parts[2])
    assert list(passage.pieces) == network.tokenizer.encode(" ".join(parts[:2]), parts[2]).ids
    assert [list(passage.pieces[start:end]) for start, end in passage.bounds] == network.lexicon.pieces(parts)


def test_a_long_claim_gets_a_wider_passage_in_the_texts_order(network):
    short, long = (passage_for(network, MANY, "the mill closed " * times).sentences for times in (1, 10))
    assert len(long) >= 2 * len(short) > 0 and long == sorted(long)


def test_a_repeated_sentence_is_read_once(network):
    assert len(passage_for(network, "The mill did not close. " * 50, "the mill closed").sentences) == 1


@pytest.mark.parametrize("text", [MANY, "z" * 3000, "z " * 3000], ids=["sentences", "word", "letters"])
@pytest.mark.parametrize("claim", ["it fell", "z " * 500], ids=["short", "longest"])
def test_a_passage_fits_the_model_and_holds_both_text_and_claim(network, text, claim):
    passage = passage_for(network, text, claim)
    assert len(passage.pieces) <= 256 and all(start < end for start, end in passage.bounds)
