from pathlib import Path

import numpy as np
import pytest
import spacy
import torch
from thinc.api import Adam

from spacy_factuality.encoders.wrapping import deferred
from spacy_factuality.training.comparison import fitting
from spacy_factuality.training.comparison.configs import system_config
from spacy_factuality.training.comparison.features import Features
from spacy_factuality.training.comparison.fitting import fit

SYSTEMS = sorted(path.stem for path in (Path(__file__).parents[3] / "configs/papers/systems").glob("*.cfg"))


def scores_of(nlp, examples):
    docs = nlp.pipe(example.predicted.copy() for example in examples)
    return np.array([list(doc._.factuality.scores.values()) for doc in docs])


@pytest.fixture(scope="session")
def tiny_longformer(tiny_bert, tmp_path_factory):
    from transformers import AutoTokenizer, LongformerConfig, LongformerModel

    path, tokenizer = tmp_path_factory.mktemp("longformer"), AutoTokenizer.from_pretrained(tiny_bert)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    config = LongformerConfig(
        vocab_size=len(tokenizer), attention_window=8, max_position_embeddings=130, pad_token_id=0, **sizes
    )
    LongformerModel(config).save_pretrained(path)
    tokenizer.save_pretrained(path)
    return str(path)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_system_learns_and_survives_saving(system, tiny_config, tiny_longformer, english, tmp_path):
    encoder = {"encoder": tiny_longformer} if system == "longformer" else {}
    config = tiny_config(system, learn_rate=0.02, epochs=20, dropout=0.0, gamma=0.1, **encoder)
    examples = [english.examples[number] for number in (2, 11, 15)]
    nlp, history = fit(config, examples * 2, examples)
    assert max(history) == 1
    nlp.to_disk(tmp_path / "model")
    alone = [scores_of(nlp, [example])[0] for example in examples]
    np.testing.assert_allclose(scores_of(spacy.load(tmp_path / "model"), examples), alone, atol=1e-4)


@pytest.mark.parametrize("setting, encoder, size", [("english", "uncased", 4), ("chinese", "chinese", 2)])
def test_the_settings_are_the_papers(setting, encoder, size):
    config = system_config("ulgn", setting, {}).interpolate()
    aggregator, training = config["components"]["doc_factuality"]["model"]["aggregator"], config["training"]
    assert config["components"]["tok2vec"]["model"]["name"] == f"google-bert/bert-base-{encoder}"
    assert (aggregator["hidden_width"], aggregator["layers"], training["batcher"]["size"]) == (768, 2, size)
    assert training["optimizer"]["learn_rate"]["initial_rate"] == 2e-5


def test_the_best_dev_epoch_is_kept(tiny_config, english, monkeypatch):
    figures, seen = iter([0.2, 0.9, 0.4]), []

    def score(nlp, examples):
        seen.append(scores_of(nlp, examples))
        return {"verdict_macro_f": next(figures)}

    monkeypatch.setattr(fitting, "score", score)
    nlp, _ = fit(tiny_config("ulgn", epochs=3, learn_rate=0.01), english.examples[:4], english.examples[:2])
    assert [np.allclose(scores, scores_of(nlp, english.examples[:2])) for scores in seen] == [False, True, False]


def test_longformers_first_piece_sees_beyond_its_window(tiny_config, tiny_longformer, english):
    nlp, _ = fit(tiny_config("longformer", encoder=tiny_longformer), english.examples[:2], english.examples[:2])
    first, second = nlp.get_pipe("tok2vec").predict([nlp.make_doc("a " * 50 + last) for last in "bc"])
    assert np.abs(first[0] - second[0]).max() > 1e-6


def test_the_adversarial_pass_raises_the_loss_and_restores_the_embeddings(tiny_config, english):
    nlp, _ = fit(tiny_config("att-adv"), english.examples[:2], english.examples[:2])
    component, losses = nlp.get_pipe("doc_factuality"), []
    encoder = deferred(component.model.get_ref("tok2vec")).module
    encoder.dropout.p, before = 0, encoder.table.weight.clone()
    component.head.register_forward_hook(lambda module, inputs, loss: losses.append(loss.item()))
    component.update(english.examples[:4])
    assert losses[1] > losses[0] and torch.equal(encoder.table.weight, before)


def test_maxent_goes_with_the_majority_of_mentions(tiny_config, english):
    nlp, _ = fit(tiny_config("maxent-vote"), english.examples * 5, english.examples[:2])
    doc = nlp.make_doc("It did not burst. It never burst. The probe landed on schedule.")
    doc.spans["gold_targets"] = [doc[3:4], doc[7:8], doc[11:12]]
    verdict = nlp(doc)._.factuality
    assert (verdict, [span.label_ for span in verdict.mentions]) == ("CT-", ["CF", "CF", "F"])


def test_frozen_features_give_the_scores_of_the_whole_pipeline(tiny_config, english):
    config = tiny_config("ulgn", "frozen", token_width=16)
    config["components"]["tok2vec"]["model"]["runtime"] = "torch"
    features = Features(english.records[8:11])
    head_config, encoded = features.for_system(config)
    assert [len(example.predicted) == 2 for example in encoded] == [False, True, False]
    head, _ = fit(head_config, encoded, encoded)
    whole = spacy.util.load_model_from_config(config, auto_fill=True)
    whole.initialize(lambda: features.examples, sgd=Adam())
    whole.get_pipe("doc_factuality").from_bytes(head.get_pipe("doc_factuality").to_bytes())
    np.testing.assert_allclose(scores_of(head, encoded), scores_of(whole, features.examples), atol=1e-3)


@pytest.mark.parametrize(
    "system, variables, message",
    [
        ("gnn", {}, "no gnn.cfg.*gcn"),
        ("ulgn", {"layer": 3}, "no vars.layer"),
        ("ulgn", {"epochs": 0}, "at least 1"),
        ("gat", {"hidden_width": 15}, "multiple of heads"),
        ("document", {"max_pieces": 512}, "3 to 132 word pieces"),
    ],
)
def test_a_wrong_setting_is_named(system, variables, message, tiny_config, english):
    with pytest.raises(ValueError, match=message):
        fit(tiny_config(system, **variables), english.examples[:2], english.examples[:2])
