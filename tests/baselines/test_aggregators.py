import numpy as np
import pytest
import torch
from spacy.util import registry
from torch.nn import functional

from spacy_factuality.baselines.aggregators import GraphAttention
from spacy_factuality.baselines.attentive_lstm import AttentiveLSTM

CHAIN = torch.tensor([[[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]]], dtype=torch.bool)
MASK = torch.ones(1, 4, dtype=torch.bool)


def aggregator(name, **settings):
    torch.manual_seed(0)
    return registry.architectures.get(f"spacy-factuality.{name}.v1")(**settings)(width=6).eval()


@pytest.mark.parametrize("name", ["ULGN", "GCN", "GAT", "SampledMaxPool", "MaxPool", "AttentionPool"])
def test_padding_changes_nothing(name):
    network, nodes = aggregator(name), torch.randn(1, 6, 6)
    padded = network(nodes, functional.pad(CHAIN, (0, 2, 0, 2)), functional.pad(MASK, (0, 2)))[0]
    assert padded.shape == (1, network.output_width)
    torch.testing.assert_close(padded, network(nodes[:, :4], CHAIN, MASK)[0])


@pytest.mark.parametrize("name", ["ULGN", "GCN", "GAT"])
@pytest.mark.parametrize("layers", [1, 2])
def test_each_layer_reaches_one_edge_further(name, layers):
    network, nodes = aggregator(name, layers=layers), torch.randn(1, 4, 6, requires_grad=True)
    network(nodes, CHAIN, MASK)[0].sum().backward()
    assert nodes.grad[0].any(1).tolist() == [distance <= layers for distance in range(4)]


@pytest.mark.parametrize("name", ["ULGN", "SampledMaxPool"])
def test_gaussian_systems_sample_in_training_alone(name):
    network, inputs = aggregator(name), (torch.randn(1, 4, 6), CHAIN, MASK)
    assert network(*inputs)[0].equal(network(*inputs)[0])
    vector, penalty = network.train()(*inputs)
    assert not vector.equal(network(*inputs)[0]) and penalty > 0


def test_graph_attention_is_a_softmax_over_neighbours():
    layer, nodes = GraphAttention(width=6, hidden_width=4, heads=2), torch.randn(1, 4, 6)
    values, (own, other) = layer.values(nodes)[0, :, 2:], layer.attention[1].T
    weights = torch.stack([functional.leaky_relu(values[1] @ own + values[j] @ other, 0.2) for j in (0, 2)]).softmax(0)
    torch.testing.assert_close(layer(nodes, CHAIN)[0, 1, 2:], functional.elu(weights @ values[[0, 2]]))


def test_the_lstm_reads_each_sentence_both_ways_and_attends_within_it():
    network = AttentiveLSTM(width=12, word_width=4, rows=20, dropout=0)
    vectors = network((np.arange(9), np.array([[0, 5], [6, 9]])))
    words, (rightwards, leftwards) = network.table.weight[6:9], network.directions
    states = torch.cat([rightwards(words)[0], leftwards(words.flip(0))[0].flip(0)], 1)
    sentence = (network.attention(states).softmax(0) * states).sum(0)
    torch.testing.assert_close(vectors[6:], torch.cat([states, sentence.expand(3, -1)], 1))
    assert not vectors[5].any()
