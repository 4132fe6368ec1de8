"""A tok2vec that gives a pretrained transformer one sentence at a time."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from torch import Tensor

from ..text.layout import get_layout
from .hub import load_transformer
from .ranges import expand, pool
from .transformer import RUNTIMES, PieceEncoder, Window
from .wrapping import Encoder, built, deferred, encode_docs, wrap

_ODD_SPACE = re.compile(r"[^\S ]|[\u200b\ufeff]")


@dataclass
class _Pieces:
    """The distinct windows of a batch. For each token: the range (tokens, 2) of its pieces in them, end to end, and
    the piece (tokens,) that opens its sentence."""

    windows: list[Window]
    bounds: np.ndarray
    openers: np.ndarray


class _TokenEncoder(PieceEncoder):
    def __init__(self, *, with_cls: bool, prediction_window: int | None, **settings: Any) -> None:
        super().__init__(**settings)
        self.with_cls = with_cls
        self.prediction_window = min(prediction_window or self.window, self.window)
        #: Stands in for the transformer where its output is cached.
        self.cache: Callable[[list[Window], Callable[[list[Window]], Tensor]], Tensor] | None = None

    def forward(self, pieces: _Pieces) -> Tensor:  # type: ignore[override]
        encode = super().forward
        vectors = self.cache(pieces.windows, encode) if self.cache and not self.training else encode(pieces.windows)
        tokens = pool(vectors, pieces.bounds)
        return torch.cat([tokens, vectors[pieces.openers]], 1) if self.with_cls else tokens


@registry.architectures("spacy-factuality.SentenceEncoder.v1")
def build_sentence_encoder(
    name: str,
    width: int,
    revision: str | None = None,
    rank: int = 16,
    anchor: float = 0.0,
    runtime: str = "onnx",
    with_cls: bool = False,
    prediction_window: int | None = None,
) -> Encoder:
    """A token's vector is the mean of its pieces. With `with_cls`, its sentence's [CLS] vector follows, and `width`
    is twice the transformer's. `prediction_window` is the most pieces that prediction encodes together: a model that
    learnt from ordinary sentences mislabels much longer ones. The other settings are those of `PieceEncoder`."""
    if runtime not in RUNTIMES:
        raise ValueError(f"Unknown runtime {runtime!r}. Use one of {', '.join(RUNTIMES)}.")
    if prediction_window is not None and prediction_window < 1:
        raise ValueError(f"prediction_window must be at least 1, or null, not {prediction_window}.")
    encoder = partial(_TokenEncoder, with_cls=with_cls, prediction_window=prediction_window)
    layer = wrap(partial(encoder, rank=rank, anchor=anchor, runtime=runtime))
    return Model(
        "sentence_encoder",
        _forward,
        init=load_pretrained,
        layers=[layer],
        refs={"torch": layer},
        dims={"nO": width},
        attrs={"pretrained": name, "revision": revision},
    )


def sentence_encoders(nlp: Language) -> list[Any]:
    """The torch module of each of a pipeline's components whose model is a `SentenceEncoder`."""
    models: list[Any] = [getattr(component, "model", None) for _, component in nlp.components]
    return [deferred(model).module for model in models if getattr(model, "name", None) == "sentence_encoder"]


def load_pretrained(model: Model, X: Any = None, Y: Any = None) -> None:
    name, revision = model.attrs["pretrained"], model.attrs["revision"]
    try:
        tokenizer, pretrained = load_transformer(name, revision)
    except (OSError, ValueError) as error:
        raise OSError(
            f"The encoder {name!r} could not be loaded from the Hugging Face hub, its cache or a folder. Without a "
            'network, use model="small", or run `spacy-factuality download` first, or set model to a local folder that '
            f'nlp.get_pipe("factuality").export(path) wrote on a machine that has one. The cause: {error}'
        ) from error
    files = {"config": pretrained.config.to_json_string(), "tokenizer": tokenizer.backend_tokenizer.to_str()}
    deferred(model).build(files, pretrained=pretrained)
    encoder = deferred(model).module
    width = encoder.width * (1 + encoder.with_cls)
    if width != model.get_dim("nO"):
        raise ValueError(f"The encoder {name!r} gives vectors of width {width}. Set its `width` to that.")


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    encoder = built(model, "tok2vec")
    pieces = _split(encoder, docs, encoder.window if is_train else encoder.prediction_window)
    return encode_docs(model, docs, pieces, is_train)


def _split(encoder: PieceEncoder, docs: list[Doc], longest: int) -> _Pieces:
    """Cut the sentences into pieces. A repeated sentence is kept once; a long one is cut into even windows,
    each of which also sees the end of the one before, where a "not" may stand."""
    layouts = [get_layout(doc) for doc in docs]
    numbers: dict[str, int] = {}
    sentence_numbers, tokens, starts, ends = [], [], [], []
    first_token = 0
    for layout in layouts:
        text = _ODD_SPACE.sub(" ", layout.text)
        spans = layout.to_characters(layout.sentences)
        found = np.array([numbers.setdefault(text[start:end], len(numbers)) for start, end in spans.tolist()], int)
        owners, members = expand(layout.sentences)
        sentence_numbers.append(found[owners])
        tokens.append(members + first_token)
        starts.append(layout.starts[members] - spans[owners, 0])
        ends.append(layout.ends[members] - spans[owners, 0])
        first_token += len(layout.starts)

    opener, *_, closer = encoder.tokenizer.encode("a").ids
    encodings = encoder.tokenizer.encode_batch(list(numbers), add_special_tokens=False)
    windows: list[Window] = []
    places: list[int] = []
    openers: list[int] = []
    total, context = 0, longest // 5
    for encoding in encodings:
        ids = encoding.ids
        openers.append(total)
        parts = 1 if len(ids) <= longest else -(-len(ids) // (longest - context))
        for part in range(parts):
            start, end = len(ids) * part // parts, len(ids) * (part + 1) // parts
            window = ids[max(start - context, 0) : end]
            windows.append((opener, *window, closer))
            places += range(total + 1 + min(context, start), total + 1 + len(window))
            total += len(window) + 2

    # Lay the distinct sentences end to end, so that one search aligns all tokens with all pieces.
    shifts = np.cumsum([0, *map(len, numbers)])
    offsets = np.fromiter(chain.from_iterable(chain.from_iterable(e.offsets for e in encodings)), int).reshape(-1, 2)
    offsets += np.repeat(shifts[:-1], [len(encoding) for encoding in encodings])[:, None]
    number, token = np.concatenate(sentence_numbers), np.concatenate(tokens)
    first = offsets[:, 1].searchsorted(np.concatenate(starts) + shifts[number], "right")
    last = offsets[:, 0].searchsorted(np.concatenate(ends) + shifts[number]) - 1
    pieces = _Pieces(windows or [(opener, closer)], np.zeros((first_token, 2), int), np.zeros(first_token, int))
    covered, place = first <= last, np.array(places, int)
    pieces.bounds[token[covered]] = np.stack([place[first[covered]], place[last[covered]] + 1], 1)
    pieces.openers[token] = np.array(openers, int)[number]
    return pieces
