"""The five kinds of edge, on the text of the ULGN paper's Figure 1. It leaves out S5 to S7, which hold no mention."""

from itertools import combinations

import numpy as np
import pytest
import spacy

from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.training.reader import make_example
from spacy_factuality.verdicts.graphs import concatenate

FIGURE_1 = [
    "According to Politico.com, the United States probably reaches an agreement with Mexico on the new trade deal.",
    "A journalist agreed the view, said the two sides may reach an agreement within hours.",
    "However, Mexican Economy Minister Ildefonso Guajardo denied that they plan to reach any agreement.",
    "The government has not been informed that any agreement will be reached yet, said another two Mexican officials.",
    *["This sentence is left out."] * 3,
    "Some media speculate that they will possibly reach an agreement.",
]
SENTENCES, MENTIONS = [f"S{n}" for n in range(1, 9)], ["e1", "e2", "e3", "e4", "e8"]


def graph_of(sentences):
    """The graph that `doc_factuality` trains on, with the paper's settings."""
    text = " ".join(sentences)
    words = spacy.blank("en")(text)
    spans = [{"start": w.idx, "end": w.idx + len(w), "label": "U", "event": "1"} for w in words if "reach" in w.text]
    record = {"lang": "en", "text": text, "spans": spans, "events": [{"id": "1", "main": True, "verdict": "CT-"}]}
    example, nlp = make_example(record_to_doc(record)), spacy.blank("en")
    config = {"link": False, "max_sentences": None, "targets": "gold_targets", "model": {"feature_width": 0}}
    component = nlp.add_pipe("doc_factuality", config=config)
    nlp.initialize(lambda: [example])
    return component.prepare([example.predicted], [record], [np.ones((len(words), 96), "f")]).graphs


@pytest.fixture(scope="module")
def graph():
    return graph_of(FIGURE_1)


@pytest.fixture(scope="module")
def between(graph):
    names = ["D", *SENTENCES, *MENTIONS]
    assert graph.mask().tolist() == [[True] * len(names)]
    edges = {(names[a], names[b]) for a, b in np.argwhere(np.triu(graph.adjacency()[0]))}
    return lambda first, second: {(a, b) for a, b in edges if a in first and b in second}


def test_a_sentence_is_joined_to_the_next_alone(between):
    assert between(SENTENCES, SENTENCES) == {(f"S{n}", f"S{n + 1}") for n in range(1, 8)}


def test_the_document_is_joined_to_every_sentence(between):
    assert between(["D"], SENTENCES) == {("D", name) for name in SENTENCES}


def test_the_document_is_joined_to_every_mention(between):
    assert between(["D"], MENTIONS) == {("D", name) for name in MENTIONS}


def test_a_mention_is_joined_to_its_own_sentence_alone(between):
    assert between(SENTENCES, MENTIONS) == {("S1", "e1"), ("S2", "e2"), ("S3", "e3"), ("S4", "e4"), ("S8", "e8")}


def test_mentions_are_fully_connected(between):
    assert between(MENTIONS, MENTIONS) == set(combinations(MENTIONS, 2))


def test_edges_run_both_ways_and_never_loop(graph):
    (adjacency,) = graph.adjacency()
    assert (adjacency == adjacency.T).all() and not adjacency.diagonal().any()


def test_a_smaller_graph_keeps_its_edges_in_a_batch(graph):
    small = graph_of(FIGURE_1[3:6])
    batch = concatenate([graph, small.shifted(8, 5)])
    kept, adjacency = batch.mask()[1], batch.adjacency()[1]
    assert (adjacency[kept][:, kept] == small.adjacency()[0]).all() and not adjacency[~kept].any()
