"""The five things that users store, and the one way in for each. This folder imports nothing else of ours.

To change a format, append a step to it. The step takes the data of the version before, and that raises the version.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Data = dict[str, Any]


class NewerFormat(ValueError):
    """The data is from a later release."""


@dataclass
class Format:
    """`subject` opens an error message. `steps[0]` leads from version 1 to version 2, and so on."""

    subject: str
    steps: list[Callable[[Data], Data]] = field(default_factory=list)

    @property
    def version(self) -> int:
        """The one that this release writes."""
        return len(self.steps) + 1

    def upgraded(self, data: Any) -> Any:
        """Data of this or any earlier version, as this release would have written it. The original is left alone."""
        version = data["version"]
        if version not in range(1, self.version + 1):
            raise NewerFormat(
                f"{self.subject} format version {version!r}, and this release reads up to version {self.version}. "
                "Upgrade spacy_factuality."
            )
        for number, step in enumerate(self.steps[int(version) - 1 :], int(version) + 1):
            data = step(dict(data)) | {"version": number}
        return data


#: What a Doc stores in `._.factuality_data`.
RESULTS = Format("The Doc's results have")
#: A line of `annotate`'s output.
RECORD = Format("The record has")
#: A gold record, in JSON Lines or in a DocBin. One that names no version is of version 1.
GOLD = Format("The record has")
#: What `factuality` saves beside its inner pipeline; from bytes, with that pipeline's "config" and "data".
PIPELINE = Format("The saved component has")
#: One torch module: its "settings", and its "weights" as tensors by name.
WEIGHTS = Format("The weights have")
