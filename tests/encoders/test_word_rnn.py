import numpy as np
import torch

from spacy_factuality.encoders.word_rnn import WordRNN, Words


def test_prediction_after_a_training_step_uses_no_cached_word():
    settings = {"width": 8, "word_width": 8, "rows": 50, "layers": 1, "dropout": 0}
    network, fresh, batch = WordRNN(**settings), WordRNN(**settings), Words(["It", "fell"], np.array([[0, 2]]))
    before = network.eval()(batch)
    network.train()(batch).sum().backward()
    torch.optim.SGD(network.parameters(), lr=0.1).step()
    fresh.load_state_dict(network.state_dict())
    after = network.eval()(batch)
    assert not torch.allclose(after, before) and torch.equal(after, fresh.eval()(batch))
