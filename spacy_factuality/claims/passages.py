"""The passage that the cross-encoder reads with a claim."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .indexed_text import IndexedText

#: A passage grows by this many pieces for each piece of the claim, up to the most that the model reads.
_PIECES_A_CLAIM_PIECE = 2


@dataclass(frozen=True)
class Passage:
    """pieces: [CLS] sentences [SEP] claim [SEP]. sentences: their numbers in the text, in the text's order.
    bounds (sentences + 1, 2): where each stands among the pieces, and then the claim."""

    pieces: tuple[int, ...]
    sentences: list[int]
    bounds: np.ndarray


def room_for(claim: list[int], least: int, longest: int) -> int:
    """How many pieces of the text go with a claim, in a model that reads `longest` pieces."""
    return min(least + _PIECES_A_CLAIM_PIECE * len(claim), longest - len(claim) - 3)


def choose(text: IndexedText, chances: np.ndarray, room: int, least: float, needed: Sequence[int]) -> list[int]:
    """The likeliest sentences that fit, after those that training needs. A repeated sentence is taken once."""
    likely = np.argsort(-chances, kind="stable")[:20].tolist()
    chosen: dict[tuple[int, ...], int] = {}
    for number in [*needed, *likely]:
        pieces = tuple(text.pieces[number])
        is_wanted = number in needed or chances[number] >= least * chances.max()
        if not chosen or (pieces not in chosen and is_wanted and len(pieces) <= room):
            chosen[pieces] = number
            room -= len(pieces)
    return sorted(chosen.values())


def assemble(
    text: IndexedText, sentences: list[int], claim: list[int], marks: tuple[int, int], longest: int
) -> Passage:
    """`marks` are the pieces that open and close a sequence."""
    pieces, bounds = [marks[0]], []
    for number in sentences:
        own = text.pieces[number][: longest - len(claim) - 2 - len(pieces)]
        bounds.append([len(pieces), len(pieces) + len(own)])
        pieces += own
    bounds.append([len(pieces) + 1, len(pieces) + 1 + len(claim)])
    return Passage((*pieces, marks[1], *claim, marks[1]), sentences, np.array(bounds))
