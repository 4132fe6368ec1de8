from math import exp, sqrt

import pytest
import torch
from torch.distributions import Normal, kl_divergence

from spacy_factuality.verdicts.ulgn import ULGN, UncertainGraphConvolution, kl_penalty, normalised, sample

NEIGHBOURS = [[1, 2, 3], [0, 2], [0, 1], [0]]
ADJACENCY = torch.tensor([[[j in row for j in range(4)] for row in NEIGHBOURS]])
MASK = torch.ones(1, 4, dtype=torch.bool)


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(1)


def equation_8(means, variances, layer):
    mean_weights, variance_weights = layer.mean.weight.tolist(), layer.variance.weight.tolist()
    width, degree = len(means[0]), [len(row) + 1 for row in NEIGHBOURS]
    new_means, new_variances = [[0.0] * width for _ in means], [[0.0] * width for _ in means]
    for i, row in enumerate(NEIGHBOURS):
        for out in range(width):
            mean = variance = 0.0
            for j in [i, *row]:
                for k in range(width):
                    alpha = exp(-layer.gamma * variances[j][k])
                    mean += means[j][k] * alpha * mean_weights[out][k] / sqrt(degree[i] * degree[j])
                    variance += variances[j][k] * alpha * alpha * variance_weights[out][k] / (degree[i] * degree[j])
            new_means[i][out], new_variances[i][out] = max(mean, 0.0), max(variance, 0.0)
    return new_means, new_variances


@pytest.mark.parametrize("gamma", [0.0, 0.7])
def test_a_layer_is_equation_8(gamma):
    layer = UncertainGraphConvolution(width=6, gamma=gamma)
    means, variances = torch.randn(1, 4, 6), 2 * torch.rand(1, 4, 6)
    expected = equation_8(means[0].tolist(), variances[0].tolist(), layer)
    for got, wanted in zip(layer(means, variances, normalised(ADJACENCY)), expected, strict=True):
        assert got.any() and not got.all()
        torch.testing.assert_close(got[0], torch.tensor(wanted))


@pytest.mark.parametrize("layers", [1, 2, 3])
def test_prediction_is_the_document_nodes_mean_after_every_layer(layers):
    network, nodes = ULGN(width=5, hidden_width=6, layers=layers, gamma=1, beta=1).eval(), torch.randn(1, 4, 5)
    means, variances = (values[0].tolist() for values in network.nodes(nodes))
    for layer in network.layers:
        means, variances = equation_8(means, variances, layer)
    assert any(means[0])
    torch.testing.assert_close(network(nodes, ADJACENCY, MASK)[0][0], torch.tensor(means[0]))


def test_an_uncertain_neighbour_counts_for_less():
    layer, weights = UncertainGraphConvolution(width=1, gamma=1), normalised(ADJACENCY)
    torch.nn.init.ones_(layer.mean.weight)
    means = torch.tensor([[[0.0], [0.0], [0.0], [1.0]]])
    sure, unsure = (layer(means, torch.full_like(means, variance), weights)[0][0, 0] for variance in (0.1, 3.0))
    assert sure > 10 * unsure > 0


def test_the_penalty_is_the_divergence_of_the_real_nodes():
    means, variances = torch.randn(1, 4, 3), torch.rand(1, 4, 3) + 0.1
    expected = kl_divergence(Normal(means, variances.sqrt()), Normal(0, 1))[0, :3].sum()
    torch.testing.assert_close(kl_penalty(means, variances, torch.tensor([[True, True, True, False]])), expected)


def test_samples_have_the_given_moments_and_pass_gradients():
    mean, variance = torch.tensor(3.0, requires_grad=True), torch.tensor(4.0, requires_grad=True)
    drawn = sample(mean.expand(20_000), variance.expand(20_000))
    assert (drawn.mean().item(), drawn.var().item()) == pytest.approx((3, 4), rel=0.05)
    drawn.square().mean().backward()
    assert (mean.grad.item(), variance.grad.item()) == pytest.approx((6, 1), rel=0.05)
