"""Our model-labelled claims, joined to the real articles that they are on."""

from collections.abc import Iterator
from pathlib import Path

import srsly

from .articles import read_articles
from .records import Record


def read_claims(folder: Path, corpora: Path, stories: Path) -> Iterator[Record]:
    """A record an article, cut where its labelling ended. "split" says whether it is for "train" or "dev"."""
    texts = read_articles(corpora, stories)
    for path in sorted(folder.glob("*.jsonl")):
        for article in srsly.read_jsonl(path):
            yield {
                "id": article["article"],
                "lang": article["lang"],
                "split": article["split"],
                "text": texts[article["article"]][: article["end"]],
                "events": list(map(_event, article["claims"])),
            }


def _event(claim: Record) -> Record:
    rest = {key: value for key, value in claim.items() if key not in ("claim", "verdict")}
    answer = {"verdict": claim["verdict"]} if claim["verdict"] else {"absent": True}
    return {"description": claim["claim"], "disputed": False} | answer | rest
