"""Draw the sample of the written corpus that fine-tuning rehearses.

python -m spacy_factuality.training.rehearsal_sample assets/written
"""

from pathlib import Path

import srsly
import typer

from ..corpora.records import Record
from .mix import read_written
from .rehearsal import SAMPLE

_EVERY = 10


def draw(written: Path) -> list[Record]:
    """Every tenth training sentence and document. The corpus marks every event, also in a text that has none."""
    kinds = ("sentences", "documents")
    held_out = {r["text"] for kind in kinds for split in ("dev", "test") for r in read_written(written, kind, split)}
    records = [record for kind in kinds for record in read_written(written, kind, "train")[::_EVERY]]
    return [record | {"unlabelled": False} for record in records if record["text"] not in held_out]


def main(written: Path, output: Path = SAMPLE) -> None:
    records = draw(written)
    if not records:
        raise typer.BadParameter(f"{written} holds no files of the written corpus. Give a clone's assets/written.")
    srsly.write_jsonl(output, records)
    print(f"{output}: {len(records)} texts")


if __name__ == "__main__":
    typer.run(main)
