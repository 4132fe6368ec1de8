"""A disk cache for a frozen encoder, or the claim reader's frozen layers, so that training runs them once a text."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.util import registry
from thinc.api import get_torch_default_device
from torch import Tensor

from ..encoders.transformer import Window
from ..encoders.wrapping import deferred


class FeatureCache:
    """Half-precision piece vectors, in a file named after the encoder's weights."""

    def __init__(self, folder: Path, weights: Iterable[Tensor], width: int) -> None:
        digest = hashlib.sha256()
        for value in weights:
            digest.update(value.flatten()[:4096].cpu().numpy().tobytes())
        folder.mkdir(parents=True, exist_ok=True)
        self.width = width
        self.database = sqlite3.connect(folder / f"{digest.hexdigest()[:16]}.sqlite", timeout=60)
        self.database.execute("PRAGMA synchronous = OFF")
        self.database.execute("CREATE TABLE IF NOT EXISTS vectors (pieces BLOB PRIMARY KEY, data BLOB)")

    def __call__(self, windows: list[Window], encode: Callable[[list[Window]], Tensor]) -> Tensor:
        keys = {window: np.array(window, np.int32).tobytes() for window in windows}
        found = {
            w: self.database.execute("SELECT data FROM vectors WHERE pieces = ?", [k]).fetchone()
            for w, k in keys.items()
        }
        if missing := [window for window, row in found.items() if row is None]:
            parts = encode(missing).half().cpu().split([len(window) for window in missing])
            found |= {window: (part.numpy().tobytes(),) for window, part in zip(missing, parts, strict=True)}
            with self.database:
                self.database.executemany("REPLACE INTO vectors VALUES (?, ?)", [(keys[w], *found[w]) for w in missing])
        data = bytearray().join(found[window][0] for window in windows)
        return torch.frombuffer(data, dtype=torch.float16).view(-1, self.width).float().to(get_torch_default_device())


def use_cache(nlp: Language, folder: Path) -> Language:
    for _, component in nlp.components:  # While a pipeline is initialised, its frozen components are disabled.
        model: Any = getattr(component, "model", None)
        if getattr(model, "name", None) in ("sentence_encoder", "document_encoder"):
            encoder = deferred(model).module
            encoder.cache = FeatureCache(Path(folder), encoder.state_dict().values(), encoder.width)
        elif getattr(model, "name", None) == "claim_reader":
            reader = deferred(model).module
            frozen = reader.transformer.layers[: reader.frozen].parameters()
            reader.cache = FeatureCache(Path(folder), [reader.transformer.embeddings.weight, *frozen], reader.width)
    return nlp


@registry.callbacks("spacy-factuality.cache_features.v1")
def make_cache_callback(folder: Path) -> Callable[[Language], Language]:
    """For `[initialize.after_init]`, in a config whose encoder is frozen or that trains the claim reader."""
    return lambda nlp: use_cache(nlp, folder)
