"""On made-up texts, in which a claim repeats two words of its evidence."""

import random
import string

import pytest
import torch

from spacy_factuality.claims.indexed_text import IndexedText
from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.training.reader import make_example


def article(seed, length=10):
    """A gold record with a claim on each sentence."""
    chance, text, events = random.Random(seed), "", []
    for _ in range(length):
        first, second, third = ("".join(chance.choices(string.ascii_lowercase, k=5)) for _ in range(3))
        sentence = f"The {first} said the {second} did {third}."
        evidence = [[len(text), len(text) + len(sentence)]]
        events.append({"description": f"the {second} did {third}", "verdict": "CT+", "evidence": evidence})
        text += f"{sentence} "
    return {"lang": "en", "text": text, "events": events}


def claims(record):
    return [event["description"] for event in record["events"]]


def fitted(new_reader, texts):
    nlp = new_reader(passage=24)
    examples = [make_example(record_to_doc(article(seed))) for seed in range(texts)]
    nlp.initialize(lambda: examples)
    return nlp


@pytest.fixture(scope="module")
def nlp(new_reader):
    """A thousand claims are enough to set the gate."""
    return fitted(new_reader, 100)


@pytest.fixture
def network(nlp):
    return nlp.get_pipe("claim_factuality").network


def indexed(record, network):
    return IndexedText(record["text"], "en", network.lexicon)


def test_fitting_ranks_the_evidence_first_in_a_new_text(network):
    record = article("new", 20)
    text = indexed(record, network)
    ranks = network.finder(text, list(map(text.match, claims(record)))).ranks
    assert ranks.argmax(1).tolist() == list(range(20))


def test_gate_lets_in_a_texts_own_claims_and_turns_away_anothers(network):
    text = indexed(article("new", 20), network)
    own, others = ([network.find(text, claim) for claim in claims(article(seed, 20))] for seed in ("new", "other"))
    assert own.count(None) <= 2 and others.count(None) >= 18


def test_gate_stays_open_where_few_claims_could_set_it(new_reader):
    network = fitted(new_reader, 2).get_pipe("claim_factuality").network
    text = indexed(article("new"), network)
    assert all(network.find(text, claim) for claim in claims(article("other")))


def test_a_claim_that_the_gate_turns_away_gets_none_and_is_not_read(nlp, network, monkeypatch):
    record, read, passages = article("new"), network.read, []
    monkeypatch.setattr(network, "read", lambda given: passages.extend(given) or read(given))
    ask_many, doc = nlp.get_pipe("claim_factuality").ask_many, nlp.make_doc(record["text"])
    monkeypatch.setitem(network.finder._buffers, "threshold", torch.tensor(torch.inf))
    assert ask_many(doc, claims(record)) == [None] * 10 and not passages
    monkeypatch.setitem(network.finder._buffers, "threshold", torch.tensor(-torch.inf))
    ask_many(doc, claims(record))
    assert len(passages) == 10


def test_gate_spares_a_short_text_and_gold_evidence(network, monkeypatch):
    monkeypatch.setitem(network.finder._buffers, "threshold", torch.tensor(torch.inf))
    assert network.find(indexed(article("new", 1), network), "the mill closed").sentences == [0]
    assert 7 in network.find(indexed(article("new"), network), "the mill closed", [7]).sentences


def test_a_long_text_is_searched_to_its_end(network):
    last = article("last", 1)
    text = IndexedText("The mayor said the mill did not close. " * 3000 + last["text"], "en", network.lexicon)
    passage = network.find(text, claims(last)[0])
    assert passage.sentences[-1] == 3000 and text.bounds[-1, 1] == len(text.original) - 1
