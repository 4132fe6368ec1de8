import pytest
import torch

from spacy_factuality.encoders.hub import load_transformer
from spacy_factuality.encoders.transformer import PieceEncoder


@pytest.fixture
def encoder(tiny_bert, monkeypatch):
    """With adapters that matter, and neither dropout nor rounding."""
    monkeypatch.setattr("spacy_factuality.encoders.transformer._has_bf16", lambda device: False)
    tokenizer, model = load_transformer(tiny_bert, None)
    files = {"config": model.config.to_json_string(), "tokenizer": tokenizer.backend_tokenizer.to_str()}
    torch.manual_seed(0)
    encoder = PieceEncoder(**files, rank=4, anchor=0, runtime="torch", pretrained=model)
    encoder.transformer.embeddings.dropout.p = 0
    for parameter in trained(encoder):
        torch.nn.init.normal_(parameter, std=0.2)
    return encoder


def trained(encoder):
    return [parameter for parameter in encoder.parameters() if parameter.requires_grad]


def windows_of(*lengths):
    return [(2, *torch.randint(5, 70, (length - 2,)).tolist(), 3) for length in lengths]


@pytest.mark.parametrize("lengths", [(2,), (24, 24, 48), (5, 30, 3, 17, 9, 40, 5), (130, 4, 70, 60)])
def test_packed_windows_give_the_vectors_and_gradients_of_padded_ones(encoder, lengths):
    windows, weights = windows_of(*lengths), torch.randn(sum(lengths), 16)
    packed, padded = encoder.train()(windows), encoder.eval()(windows)
    torch.testing.assert_close(packed, padded, atol=1e-4, rtol=1e-4)
    gradients = [torch.autograd.grad((vectors * weights).sum(), trained(encoder)) for vectors in (packed, padded)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


def test_prediction_after_a_training_step_uses_the_new_weights(encoder):
    def predict():
        with torch.no_grad():
            return encoder.eval()(windows)

    windows, encoder.runtime = windows_of(6, 9), "onnx"
    before = predict()
    assert encoder._onnx is not None
    encoder.train()(windows)[:, 0].sum().backward()
    torch.optim.SGD(trained(encoder), lr=0.1).step()
    after, encoder.runtime = predict(), "torch"
    assert not torch.allclose(after, before, atol=1e-2)
    torch.testing.assert_close(after, predict(), atol=1e-4, rtol=1e-4)
