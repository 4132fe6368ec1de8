"""The architecture of `claim_factuality`."""

from functools import partial
from pathlib import Path
from typing import Any

import safetensors.torch
from spacy.util import registry
from thinc.api import Model

from ..encoders.hub import pretrained_folder
from ..encoders.wrapping import deferred, trained_weights, wrap
from .network import ClaimGold, ClaimNetwork, Thresholds

DEFAULT_READER = {
    "@architectures": "spacy-factuality.ClaimReader.v1",
    "name": "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "revision": "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
}

FILES = ("config.json", "tokenizer.json", "model.safetensors")


@registry.architectures("spacy-factuality.ClaimReader.v1")
def build_claim_reader(
    name: str,
    revision: str | None = None,
    rank: int = 16,
    layers: int = 6,
    passage: int = 140,
    words: int = 40_000,
    sentence_threshold: float = 0.02,
    evidence_threshold: float = 0.05,
    dispute_threshold: float = 0.5,
) -> Model:
    """`name` is a DeBERTa-v3 entailment model, on the Hugging Face hub or in a folder. The other settings are those
    of `ClaimNetwork` and `Thresholds`. The model maps gold to a loss."""
    if min(rank, layers, passage) < 1:
        raise ValueError(f"rank, layers and passage must be at least 1, not {rank}, {layers} and {passage}.")
    thresholds = Thresholds(sentence_threshold, evidence_threshold, dispute_threshold)
    layer = wrap(partial(ClaimNetwork, rank=rank, layers=layers, passage=passage, words=words, thresholds=thresholds))
    return Model(
        "claim_reader",
        _forward,
        init=_load_pretrained,
        layers=[layer],
        refs={"torch": layer},
        attrs={"pretrained": name, "revision": revision},
    )


def reader_files(name: str, revision: str | None) -> Path:
    try:
        return pretrained_folder(name, revision, FILES)
    except OSError as error:
        raise OSError(
            f"Asking about a description needs the claim reader's model {name!r}, which is not on this machine and "
            f"could not be downloaded. Run `spacy-factuality download` where there is a network. The cause: {error}"
        ) from error


def go_on_from(model: Model, source: Model) -> bool:
    """Take another reader's trained weights, if it is built alike on the same pretrained model."""

    def build(reader: Model) -> tuple[dict[str, Any], list[float]]:
        shapes = {key: value.shape for key, value in trained_weights(reader).items()}
        return shapes, deferred(reader).module.transformer.pooler.weight[0].tolist()

    if is_alike := build(model) == build(source):
        deferred(model).load_state_dict(trained_weights(source), strict=False)
    return is_alike


def _forward(model: Model, gold: ClaimGold, is_train: bool) -> Any:
    return model.layers[0](gold, is_train)


def _load_pretrained(model: Model, X: Any = None, Y: Any = None) -> None:
    folder = reader_files(model.attrs["pretrained"], model.attrs["revision"])
    files = {name: (folder / f"{name}.json").read_text(encoding="utf-8") for name in ("config", "tokenizer")}
    deferred(model).build(files, pretrained=safetensors.torch.load_file(folder / "model.safetensors"))
