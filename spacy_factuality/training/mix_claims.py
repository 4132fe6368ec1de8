"""Make the training data of the bundled claim reader.

    python -m spacy_factuality.training.mix_claims WRITTEN_DIR PUBLIC_DIR OUT_DIR

OUT_DIR gets the folders claims-train, claims-further and claims-dev. No test split is read.
"""

import random
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

import srsly
import typer

from ..corpora.formats import read_records
from ..corpora.records import Record
from .mix import Corpora, read_written

#: How many claims are drawn from each corpus beside the labelled articles, which are all used.
_DRAWN = {"inferes": 400, "written": 800, "strangers": 150}
#: The share of the first stage that the second repeats.
_REPEATED, _REPEATED_OF = 0.08, {"fnc1": 0.3, "short": 1}
#: Big stories would drown the others.
_ARTICLES_A_STORY, _HEADLINES_A_CLAIM = 8, 10


def training_corpora(written: Path, public: Path, chance: random.Random) -> Corpora:
    def read(name: str) -> list[Record]:
        return list(read_records(public / f"{name}-train.jsonl"))

    articles = read("claims")
    documents = read_written(written, "documents", "train") + read_written(written, "verdicts", "train")
    single = [_with(record, [event]) for record in documents for event in record["events"] if "description" in event]
    rare = [3 if record["events"][0].get("verdict") in ("PS-", "Uu") else 1 for record in single]
    held_out = {record["id"].split(":")[1] for record in read_records(public / "claims-dev.jsonl")}
    stories = [record for record in read("fnc1") if _story(record) not in held_out]
    return {
        "articles": articles,
        "fnc1": _at_most(stories, _story, _ARTICLES_A_STORY, chance),
        "emergent": _at_most(read("emergent"), _story, _HEADLINES_A_CLAIM, chance),
        "inferes": chance.sample(read("inferes"), _DRAWN["inferes"]),
        "written": chance.choices(single, rare, k=_DRAWN["written"]),
        "short": list(read_records(written / "claims.jsonl")),
        "strangers": [_stranger(*chance.sample(stories, 2)) for _ in range(_DRAWN["strangers"])],
    }


def further_corpora(first: Corpora, chance: random.Random) -> Corpora:
    """For the second stage: the claims that were written for the kinds that fail, and a sample of the rest."""

    def is_kept(event: Record) -> bool:
        is_hard = event.get("round") == 3 or (event.get("round") == 2 and event["kind"] != "main")
        return is_hard or chance.random() < _REPEATED

    articles = (_with(record, list(filter(is_kept, record["events"]))) for record in first["articles"])
    others = {
        name: chance.sample(own, round(len(own) * _REPEATED_OF.get(name, _REPEATED))) for name, own in first.items()
    }
    return others | {"articles": [record for record in articles if record["events"]]}


def _with(record: Record, events: list[Record]) -> Record:
    return {"lang": record["lang"], "text": record["text"], "events": events}


def _story(record: Record) -> str:
    return record["id"].split(":")[0]


def _at_most(records: list[Record], key: Callable[[Record], str], most: int, chance: random.Random) -> list[Record]:
    groups = [list(group) for _, group in groupby(sorted(records, key=key), key)]
    return [record for group in groups for record in chance.sample(group, min(most, len(group)))]


def _stranger(record: Record, other: Record) -> Record:
    """An article with another story's claim."""
    absent = {"description": other["events"][0]["description"], "absent": True}
    return _with(record, record["events"] if _story(record) == _story(other) else [absent])


def main(written: Path, public: Path, output: Path) -> None:
    dev = {name: list(read_records(public / f"{name}-dev.jsonl")) for name in ("claims", "fnc1")}
    train = training_corpora(written, public, random.Random(0))
    splits = {"train": train, "further": further_corpora(train, random.Random(0))}
    splits["dev"] = dev | {"fnc1": dev["fnc1"][::3]}
    for split, corpora in splits.items():
        (folder := output / f"claims-{split}").mkdir(parents=True, exist_ok=True)
        for name, records in corpora.items():
            if records:
                srsly.write_jsonl(folder / f"{name}.jsonl", records)
            print(f"{folder / name}: {len(records)} texts, {sum(len(record['events']) for record in records)} claims")


if __name__ == "__main__":
    typer.run(main)
