"""The tok2vec of the BERT and Longformer document models."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from torch import Tensor

from ..encoders.ranges import pool
from ..encoders.sentence_encoder import load_pretrained
from ..encoders.transformer import PieceEncoder
from ..encoders.wrapping import Encoder, built, encode_docs, wrap


class _DocumentEncoder(PieceEncoder):
    with_cls = False
    cache: Callable | None = None

    def __init__(self, *, max_pieces: int, use_cls: bool, **settings: Any) -> None:
        super().__init__(rank=0, anchor=0.0, **settings)
        self.use_cls, config = use_cls, self.transformer.config
        self.is_longformer = config.model_type == "longformer"
        # Longformer, like RoBERTa, numbers its positions from after the padding index.
        limit = config.max_position_embeddings - 1 - getattr(self.transformer.embeddings, "padding_idx", -1)
        if not 2 < max_pieces <= limit:
            raise ValueError(f"This encoder reads 3 to {limit} word pieces. Set max_pieces to that, not {max_pieces}.")
        self.tokenizer.enable_truncation(max_pieces)

    def forward(self, batch: tuple[list[str], list[int]]) -> Tensor:  # type: ignore[override]
        """From each Doc's text and number of tokens to (tokens, width)."""
        texts, counts = batch
        windows, encode = [tuple(encoding.ids) for encoding in self.tokenizer.encode_batch(texts)], super().forward
        pieces = self.cache(windows, encode) if self.cache and not self.training else encode(windows)
        edges = np.cumsum([0, *map(len, windows)])
        documents = pool(pieces, np.stack([edges[:-1], edges[:-1] + 1 if self.use_cls else edges[1:]], 1))
        return documents.repeat_interleave(torch.tensor(counts, device=documents.device), 0)

    def _run(self, **inputs: Tensor) -> Tensor:
        if self.is_longformer:  # Only with global attention does the first piece see the whole text.
            inputs["global_attention_mask"] = torch.zeros_like(inputs["input_ids"])
            inputs["global_attention_mask"][:, 0] = 1
        return super()._run(**inputs)


@registry.architectures("spacy-factuality.DocumentEncoder.v1")
def build_document_encoder(
    name: str, width: int, revision: str | None = None, max_pieces: int = 512, use_cls: bool = True
) -> Encoder:
    """Encodes the first `max_pieces` of a text at once. Every token gets the text's [CLS] vector or, without
    `use_cls`, the mean of its pieces."""
    layer = wrap(partial(_DocumentEncoder, max_pieces=max_pieces, use_cls=use_cls, runtime="torch"))
    attrs = {"pretrained": name, "revision": revision}
    return Model(
        "document_encoder",
        _forward,
        init=load_pretrained,
        layers=[layer],
        refs={"torch": layer},
        dims={"nO": width},
        attrs=attrs,
    )


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    built(model, "tok2vec")
    return encode_docs(model, docs, ([doc.text for doc in docs], [len(doc) for doc in docs]), is_train)
