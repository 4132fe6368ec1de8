"""The chart of an event's mentions: each at its place in the text, from left to right, on the line of its label."""

from typing import NamedTuple

from spacy.tokens import Span

#: The height of each label's line, in pixels.
LANES = {"F": 8, "U": 24, "CF": 40}


class Point(NamedTuple):
    x: str
    y: int
    mention: Span


def chart_points(mentions: list[Span], text_length: int) -> list[Point]:
    labelled = [span for span in mentions if span.label_ in LANES]
    return [Point(f"{span.start_char / text_length:.1%}", LANES[span.label_], span) for span in labelled]
