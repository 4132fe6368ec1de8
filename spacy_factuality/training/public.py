"""Turn the public corpora into gold records: one JSON Lines file for each corpus and split."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import srsly

from ..console import plain_errors, replacing
from ..corpora.claims import read_claims
from ..corpora.ecbplus import read_ecbplus
from ..corpora.emergent import read_headlines, read_test_claims
from ..corpora.fnc1 import read_fnc1
from ..corpora.inferes import read_inferes
from ..corpora.meantime import read_meantime
from ..corpora.megaveridicality import read_megaveridicality
from ..corpora.records import Record, check_record
from ..corpora.starsem import read_starsem
from ..corpora.ud import read_ud
from ..corpora.uds import read_uds
from .fact_splits import split_fact
from .sources import ASSETS, verify


def write_public(corpora: Path, output: Path, assets: Path = ASSETS) -> None:
    """Check the corpora in CORPORA against their checksums, and write OUTPUT/NAME-SPLIT.jsonl."""
    verify(corpora, assets)
    for name, found in _splits(corpora, assets):
        records = [check_record(record) for record in found]
        with replacing(output / f"{name}.jsonl") as draft:
            srsly.write_jsonl(draft, records)
        print(f"{name}: {len(records):,} records, {sum(len(r.get('spans', [])) for r in records):,} mentions")


def _splits(corpora: Path, assets: Path) -> Iterator[tuple[str, Iterable[Record]]]:
    spanish = sorted(corpora.glob("ud_spanish/*.conllu"))
    fact = split_fact(corpora / "fact/trainFACT2019.xml", corpora / "fact/FACT2020test_task1.xml", spanish)
    claims = list(read_claims(assets / "claims", corpora, assets / "fnc1-stories.jsonl"))
    for split in ("train", "dev", "test"):
        trees = min(corpora.glob(f"ewt/en-ud-{split}*.conllu"))
        stories = sorted(corpora.glob(f"conandoyle_neg/*-SCO-{split}*.txt"))
        yield f"fact-{split}", fact[split]
        yield f"uds-{split}", read_uds(corpora / f"uds_ih2/{split}.jsonl", trees)
        yield f"ecb-{split}", read_ecbplus(corpora / "ecbplus", split)
        yield f"fnc1-{split}", read_fnc1(corpora / "fnc1", assets / "fnc1-stories.jsonl", split)
        yield f"starsem-{split}", (record for path in stories for record in read_starsem(path) if record["spans"])
    for split in ("train", "dev"):
        yield f"claims-{split}", (record for record in claims if record["split"] == split)
    yield "emergent-train", read_headlines(corpora / "emergent", assets / "emergent-train.txt")
    yield "emergent-test", read_test_claims(corpora / "emergent", corpora / "fnc1")
    yield "inferes-train", read_inferes(corpora / "inferes/inferes_train.csv")
    yield "meantime-test", read_meantime(corpora / "meantime/meantime_newsreader_english_oct15.zip")
    yield "megaveridicality-train", read_megaveridicality(corpora / "megaveridicality/mega-veridicality-v2.1.zip")
    yield "udspanish-train", chain.from_iterable(read_ud(path, "es") for path in spanish)


if __name__ == "__main__":
    import typer

    with plain_errors():
        typer.run(write_public)
