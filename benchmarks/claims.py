"""The figures of the claim reader's card.

python benchmarks/claims.py [--split dev] [--only fnc1,speed] [--reader FOLDER]

It reads corpus/public, which `spacy project run corpora` makes.
"""

import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import torch
import typer
from measure import megabytes

from spacy_factuality.claims.gold import claims_of
from spacy_factuality.corpora.formats import read_records
from spacy_factuality.corpora.records import Record
from spacy_factuality.results.metrics import verdict_scores
from spacy_factuality.text.languages import blank

Figures = dict[str, Any]
PUBLIC = Path("corpus/public")
PLAIN_PIECES, RELATED, UNRELATED, TIMED_ARTICLES = 165, 20, 200, 4


def answers(factuality: Any, records: list[Record]) -> list[tuple[Record, Record, Any]]:
    """Each record and event, with the answer to its description."""
    found = []
    for record in records:
        doc, events = blank(record["lang"]).make_doc(record["text"]), record["events"]
        verdicts = factuality.ask_many(doc, [event["description"] for event in events])
        found += [(record, event, verdict) for event, verdict in zip(events, verdicts, strict=True)]
    return found


def labelled(factuality: Any, records: list[Record]) -> Figures:
    """Accuracy by language and kind. A summary counts as faithful where it is CT+ or PS+."""
    groups: dict[str, list[bool]] = {}
    for record, event, verdict in answers(factuality, records):
        gold = event.get("verdict")
        names = ["all", record["lang"], event["kind"], *["answered CT+"] * (verdict == "CT+")]
        outcomes = dict.fromkeys(names + ["scored 0.9"] * bool(verdict and verdict.score >= 0.9), verdict == gold)
        if event["kind"] == "summary":
            faithful = gold in ("CT+", "PS+")
            outcomes["faithful" if faithful else "edited"] = (verdict in ("CT+", "PS+")) == faithful
        if verdict and gold:
            top = verdict.evidence[0].sentence
            outcomes["top evidence"] = any(
                a < top.end_char and top.start_char < b for a, b in event.get("evidence", [])
            )
            outcomes["disputed found" if event["disputed"] else "undisputed"] = verdict.disputed == event["disputed"]
        for name, right in outcomes.items():
            groups.setdefault(name, []).append(right)
    return {f"{name} ({len(flags)})": np.mean(flags) for name, flags in sorted(groups.items())}


def articles(factuality: Any, records: list[Record], *, strangers: bool = False) -> Figures:
    """None counts as wrong. With `strangers`, also how often another story's description gets None."""
    scores = verdict_scores([([event["verdict"]], verdict) for _, event, verdict in answers(factuality, records)])
    figures = {key: scores[key] for key in ("macro_f", "accuracy", "calibration_error")}
    if strangers:
        chance, events = random.Random(0), list({r["events"][0]["id"]: r["events"][0] for r in records}.values())
        others = [[chance.choice([e for e in events if e["id"] != r["events"][0]["id"]])] for r in records]
        swapped = [record | {"events": other} for record, other in zip(records, others, strict=True)]
        figures["other_story_none"] = np.mean([verdict is None for *_, verdict in answers(factuality, swapped)])
    return figures


def speed(factuality: Any, records: list[Record]) -> Figures:
    """Seconds a claim, indexing its article included, against the library's model on a passage of fixed length."""
    from transformers import AutoModelForSequenceClassification

    nlp, chance = factuality.nlp, random.Random(0)
    records = [record for record in records if record["id"].startswith("fnc1")]
    elsewhere = [r for r in read_records(PUBLIC / "claims-train.jsonl") if r["lang"] == "en"]
    strangers = [claim.text for record in elsewhere for claim in claims_of(record)]
    factuality.ask(nlp(records[-1]["text"]), "it rained")
    related, unrelated = [], []
    for record in chance.sample(records, TIMED_ARTICLES):
        claims = [claim.text for claim in claims_of(record)]
        related.append(_seconds(partial(factuality.ask_many, nlp(record["text"]), claims)) / len(claims))
        unrelated.append(
            _seconds(partial(factuality.ask_many, nlp(record["text"]), chance.sample(strangers, UNRELATED)))
        )
    peak = megabytes("VmHWM")

    model = factuality.reader.model.attrs
    plain = AutoModelForSequenceClassification.from_pretrained(
        model["pretrained"], revision=model["revision"], dtype=torch.float32
    ).eval()
    with torch.no_grad():
        times = [_seconds(partial(plain, torch.randint(1000, 9000, (1, PLAIN_PIECES)))) for _ in range(RELATED)]
    return {
        "related_claim_seconds": np.mean(related),
        "plain_seconds": np.median(times),
        "times_as_fast": np.median(times) / np.mean(related),
        f"{RELATED}_related_seconds": RELATED * np.mean(related),
        f"{UNRELATED}_unrelated_seconds": np.mean(unrelated),
        "peak_mb_with_base": peak,
    }


def _seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(split: str = "test", only: str = "", reader: str | None = None) -> None:
    """The labelled claims have no test split, and Emergent no dev split."""
    tests = {
        "speed": ("claims-dev", speed),
        "claims": ("claims-dev", labelled),
        "fnc1": (f"fnc1-{split}", partial(articles, strangers=True)),
        "emergent": ("emergent-test", articles),
    }
    factuality = spacy.blank("en").add_pipe("factuality", config={"reader": reader})
    for name in only.split(",") if only else tests:
        file, measure = tests[name]
        figures = measure(factuality, list(read_records(PUBLIC / f"{file}.jsonl")))
        print(name, {key: f"{value:.3f}" for key, value in figures.items()}, flush=True)


if __name__ == "__main__":
    typer.run(main)
