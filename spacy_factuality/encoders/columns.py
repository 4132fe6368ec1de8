"""Named features. A network takes its input width from them, so a feature is added in the file that computes it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

#: A column that saved weights have, and that is always zero.
UNUSED = "unused"


class Columns:
    """Each feature is a name, or a name and its parts, which get a column each. Saved weights rest on their order."""

    def __init__(self, *features: str | tuple[str, Sequence[str]]) -> None:
        self.names: list[str] = []
        self._places: dict[str, int | slice] = {}
        for feature in features:
            first = len(self.names)
            if isinstance(feature, str):
                self.names.append(feature)
                self._places[feature] = first
            else:
                self.names += [f"{feature[0]}:{part}" for part in feature[1]]
                self._places[feature[0]] = slice(first, len(self.names))
        self._places.pop(UNUSED, None)

    def __len__(self) -> int:
        return len(self.names)

    def stack(self, shape: tuple[int, ...], values: Mapping[str, Any]) -> np.ndarray:
        """(*shape, columns). Each value broadcasts to `shape`, after a first axis for its parts if it has any."""
        if values.keys() != self._places.keys():
            raise ValueError(f"The names and the values of features differ in {sorted(values.keys() ^ self._places)}.")
        stacked = np.zeros((len(self), *shape), np.float32)
        for name, value in values.items():
            stacked[self._places[name]] = value
        return np.moveaxis(stacked, 0, -1)
