"""*SEM 2012 (Morante and Daelemans): negated events and their cues, in Conan Doyle's stories."""

from collections.abc import Iterator
from pathlib import Path

from .records import Record
from .spacing import join_words

_WORD, _FIRST_CUE = 3, 7  # each negation then has three columns: cue, scope, event


def read_starsem(path: Path) -> Iterator[Record]:
    """A record a sentence. Only negated events are marked; the cue of "unseen" is the whole word."""
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        rows = [line.split() for line in block.strip().splitlines()]
        record, (places,) = join_words([[row[_WORD] for row in rows]])
        spans: dict[int, Record] = {}
        for column in range(_FIRST_CUE, len(rows[0]) - 2, 3):
            cues = [[at["start"], at["end"]] for row, at in zip(rows, places, strict=True) if row[column] != "_"]
            event = next((index for index, row in enumerate(rows) if row[column + 2] != "_"), None)
            if event is not None:
                spans.setdefault(event, places[event] | {"label": ["CF", "U"], "cues": []})["cues"] += cues
        marked = [spans[index] for index in sorted(spans)]
        yield record | {"id": f"{rows[0][0]}:{rows[0][1]}", "lang": "en", "spans": marked, "unlabelled": True}
