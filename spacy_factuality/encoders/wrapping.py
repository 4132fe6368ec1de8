"""The glue between thinc and our torch modules."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import srsly
import torch
from spacy.tokens import Doc
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3, get_torch_default_device, to_numpy, torch2xp, xp2torch
from thinc.types import Floats2d
from torch import Tensor, nn

from ..console import replacing
from ..migrations import WEIGHTS
from .locks import lock_of

#: Given each Doc's token vectors, makes the gold that a head's loss needs.
Prepare = Callable[[list[np.ndarray]], Any]
Encoder = Model[list[Doc], list[Floats2d]]

#: For a component that is added with no model of its own.
DEFAULT_TOK2VEC = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "pretrained_vectors": None,
    "width": 96,
    "depth": 4,
    "embed_size": 2000,
    "window_size": 1,
    "maxout_pieces": 3,
    "subword_features": True,
}


@cache
def _one_thread_in_forks() -> None:
    """Once a parent has used torch's thread pool, a forked child with several threads hangs. Only a program that
    builds one of our models is touched."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class Deferred(nn.Module):
    """Holds a module that is built once its settings are known: on initialising, or from saved bytes."""

    def __init__(self, factory: Callable[..., nn.Module]) -> None:
        super().__init__()
        self.factory = factory
        self.settings: dict[str, Any] | None = None

    def build(self, settings: dict[str, Any], **unsaved: Any) -> None:
        _one_thread_in_forks()
        self.module: Any = self.factory(**settings, **unsaved).to(get_torch_default_device())
        self.settings = settings

    def forward(self, *inputs: Any) -> Any:
        return self.module(*inputs)


def wrap(factory: Callable[..., nn.Module], convert_inputs: Callable | None = None) -> Model:
    """A thinc layer around a deferred module. It is saved as safetensors, never as a pickle."""
    return PyTorchWrapper_v3(
        Deferred(factory),
        convert_inputs=convert_inputs or _plain_inputs,
        serialize_model=_serialize,
        deserialize_model=_deserialize,
    )


def deferred(model: Model) -> Deferred:
    """The module holder of a model that has one under the reference "torch"."""
    return model.get_ref("torch").shims[0]._model


def built(model: Model, name: str) -> Any:
    """The torch module of a model, ready for use."""
    holder = deferred(model)
    if holder.settings is None:
        raise ValueError(
            f"The component {name!r} is untrained. Train it (`spacy train`, or nlp.initialize and nlp.update), load a "
            'trained pipeline, or use the ready-trained nlp.add_pipe("factuality").'
        )
    return holder.module


def encode_docs(model: Model, docs: list[Doc], inputs: Any, is_train: bool) -> tuple[list[Any], Callable]:
    """Run a tok2vec's torch layer, which gives the vectors of all tokens end to end, and cut them by Doc."""
    # After each prediction thinc puts the module back in training mode, which another thread's must not meet.
    with lock_of(deferred(model)):
        vectors, backprop = model.get_ref("torch")(inputs, is_train)
    ends = np.cumsum([len(doc) for doc in docs])[:-1].tolist()
    return model.ops.xp.split(vectors, ends), lambda gradients: backprop(model.ops.xp.concatenate(gradients))


def with_head(name: str, tok2vec: Encoder, factory: Callable[..., nn.Module]) -> Model[tuple[list[Doc], Prepare], Any]:
    """A tok2vec under a torch head, which is built with the tok2vec's `width` and maps vectors and gold to a loss."""
    head = wrap(factory, _vectors_and_gold)
    return Model(name, _head_forward, init=_init_head, layers=[tok2vec, head], refs={"tok2vec": tok2vec, "torch": head})


def token_vectors(model: Model, docs: list[Doc]) -> list[Tensor]:
    """Each Doc's vectors from the tok2vec under a head."""
    arrays = model.get_ref("tok2vec").predict(docs)
    _check_encoded(docs, arrays)
    return [xp2torch(array, device=_device(model.get_ref("torch"))) for array in arrays]


def _device(layer: Any) -> Any:
    """Where a torch layer runs. On an Apple GPU, thinc's arrays stay on the CPU."""
    return layer.shims[0].device


def _check_encoded(docs: list[Doc], arrays: list[Any]) -> None:
    for doc, array in zip(docs, arrays, strict=True):
        if not (array[:1].any() or array.any()) and any(token.is_alpha for token in doc):
            raise ValueError(
                "The component's listener found no token vectors. Put its tok2vec or transformer before it in the "
                "pipeline and leave that enabled; in training, list a frozen one under annotating_components."
            )


def _head_forward(model: Model, inputs: tuple[list[Doc], Prepare], is_train: bool) -> tuple[Any, Callable]:
    docs, prepare = inputs
    tok2vec, head = model.layers
    arrays, backprop_tok2vec = tok2vec(docs, is_train)
    _check_encoded(docs, arrays)
    gold = prepare([to_numpy(array) for array in arrays])
    loss, backprop_head = head((model.ops.xp.concatenate(arrays), gold), is_train)

    def backprop(d_loss: Any) -> Any:
        # Sent even when zero: a shared encoder learns only once all of its listeners have answered.
        ends = np.cumsum([len(array) for array in arrays])[:-1].tolist()
        return backprop_tok2vec(model.ops.xp.split(backprop_head(d_loss), ends))

    return loss, backprop


def _init_head(model: Model, X: Any = None, Y: Any = None) -> None:
    tok2vec: Any = model.get_ref("tok2vec")
    tok2vec.initialize(X=X)
    sized = tok2vec.get_ref("listener") if tok2vec.has_ref("listener") else tok2vec
    deferred(model).build({"width": sized.maybe_get_dim("nO") or tok2vec.predict(X)[0].shape[1]})


def _plain_inputs(model: Model, inputs: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    return ArgsKwargs(args=(inputs,), kwargs={}), lambda gradients: []


def _vectors_and_gold(model: Model, inputs: tuple[Any, Any], is_train: bool) -> tuple[ArgsKwargs, Callable]:
    vectors = xp2torch(inputs[0], requires_grad=is_train, device=_device(model))

    def reverse(gradients: ArgsKwargs) -> Any:
        return torch2xp(torch.zeros_like(vectors) if vectors.grad is None else vectors.grad)

    return ArgsKwargs(args=(vectors, inputs[1]), kwargs={}), reverse


def _serialize(holder: Deferred) -> bytes:
    weights = safetensors.torch.save(_weights(holder))
    return srsly.msgpack_dumps({"version": WEIGHTS.version, "settings": holder.settings, "weights": weights})


def _deserialize(holder: Deferred, data: bytes, device: torch.device) -> Deferred:
    saved = srsly.msgpack_loads(data)
    return _restore(holder, saved, lambda: safetensors.torch.load(saved.pop("weights"))).to(device)


def write_weights(model: Model, folder: Path) -> None:
    """Save a large model straight to a file. Through bytes, it would stand in memory four times over."""
    holder = deferred(model)
    folder.mkdir(parents=True, exist_ok=True)
    srsly.write_msgpack(folder / "settings.msgpack", {"version": WEIGHTS.version, "settings": holder.settings})
    with replacing(folder / "weights.safetensors") as draft:  # A loaded model may have the old file mapped.
        safetensors.torch.save_file(_weights(holder), draft)


def read_weights(model: Model, folder: Path) -> None:
    saved: Any = srsly.read_msgpack(folder / "settings.msgpack")
    holder = _restore(deferred(model), saved, lambda: safetensors.torch.load_file(folder / "weights.safetensors"))
    holder.to(get_torch_default_device())


def _weights(holder: Deferred) -> dict[str, Tensor]:
    return {key: value.cpu().contiguous() for key, value in holder.state_dict().items()}


def _restore(holder: Deferred, saved: dict[str, Any], weights: Callable[[], dict[str, Tensor]]) -> Deferred:
    if saved["settings"] is not None:
        saved = WEIGHTS.upgraded(saved | {"weights": weights()})
        holder.build(saved["settings"])
        holder.load_state_dict(saved["weights"], assign=True)
    return holder


def trained_weights(model: Any) -> dict[str, Any]:
    """All that a model holds but the frozen weights of a pretrained transformer."""
    state = deferred(model).state_dict(keep_vars=True)
    return {key: value for key, value in state.items() if value.requires_grad or ".transformer." not in key}
