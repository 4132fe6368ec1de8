import json
from pathlib import Path

import pytest
import safetensors.torch
import torch
from transformers import DebertaV2ForSequenceClassification

from spacy_factuality.claims.deberta import Deberta


@pytest.fixture
def config(tiny_deberta):
    return json.loads((Path(tiny_deberta) / "config.json").read_text())


@pytest.mark.parametrize("lengths", [[1], [9], [40], [256], [40, 3, 120]], ids=str)
@pytest.mark.parametrize("precision", [torch.float32, torch.float16], ids=str)
@torch.no_grad()
def test_states_are_those_of_transformers(tiny_deberta, config, lengths, precision):
    """Past 16 pieces, half the buckets, distances share a bucket. Several lengths are one pass of ours."""
    torch.manual_seed(0)
    weights = safetensors.torch.load_file(Path(tiny_deberta) / "model.safetensors")
    # A new model's biases are all 0 and its norms all alike, which would hide a mix-up.
    weights = {key: (value + 0.1 * torch.randn_like(value)).to(precision) for key, value in weights.items()}
    theirs, ours = DebertaV2ForSequenceClassification.from_pretrained(tiny_deberta), Deberta(config)
    theirs.load_state_dict(weights)
    ours.load_checkpoint(weights)
    pieces = torch.randint(1, config["vocab_size"], [sum(lengths)])
    expected = [theirs.deberta(own[None]).last_hidden_state for own in pieces.split(lengths)]

    lower = ours(ours.embed(pieces), lengths, slice(-1))
    close = {"atol": 1e-4, "rtol": 0}
    torch.testing.assert_close(ours(lower, lengths, slice(-1, None)), torch.cat(expected, 1)[0], **close)
    pooled = torch.nn.functional.gelu(ours.pooler(ours(lower, lengths, slice(-1, None), firsts=True)))
    torch.testing.assert_close(pooled, torch.cat(list(map(theirs.pooler, expected))), **close)


@pytest.mark.parametrize("change", [{"model_type": "bert"}, {"share_att_key": False}, {"conv_kernel_size": 3}], ids=str)
def test_a_model_that_would_be_computed_wrongly_is_refused(config, change):
    with pytest.raises(ValueError, match=f"needs a DeBERTa-v3 model.*another {next(iter(change))}"):
        Deberta(config | change)
