"""The spans that a user gives to be labelled, on a Doc and on its plain copy."""

import numpy as np
from spacy.tokens import Doc

from .copies import PlainCopy
from .layout import GIVEN_TARGETS


def target_bounds(doc: Doc, targets: str) -> np.ndarray:
    """The (n, 2) token bounds of the given spans, in order. A copy has those of the Doc that it stands for."""
    targets = GIVEN_TARGETS if GIVEN_TARGETS in doc.spans else targets
    if targets != "ents" and targets not in doc.spans:
        raise ValueError(
            f"targets is {targets!r}, but the Doc has no such span group (it has {list(doc.spans)}). Set "
            f'doc.spans[{targets!r}] in an earlier component, or use targets="ents" or None.'
        )
    spans = doc.ents if targets == "ents" else doc.spans[targets]
    return np.array(sorted((span.start, span.end) for span in spans if len(span)), dtype=np.int64).reshape(-1, 2)


def given_offsets(doc: Doc, targets: str | None) -> list[tuple[int, int]]:
    """The character offsets of the given spans."""
    spans = (doc[start:end] for start, end in (target_bounds(doc, targets).tolist() if targets else []))
    return [(span.start_char, span.end_char) for span in spans]


def give_targets(copy: PlainCopy, offsets: list[tuple[int, int]]) -> None:
    copy.doc.spans[GIVEN_TARGETS] = [copy.doc[start:end] for start, end in copy.tokens(offsets).tolist()]
