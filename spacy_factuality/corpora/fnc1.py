"""Fake News Challenge articles, each with a verdict on its story's rumoured event."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import srsly

from .records import Record


def read_fnc1(folder: Path, stories: Path, split: str) -> Iterator[Record]:
    """A record an article. Its mentions are unknown."""
    chosen = [story for story in srsly.read_jsonl(stories) if story["split"] == split]
    bodies = {name: read_bodies(folder / name) for name in {story["bodies_file"] for story in chosen}}
    for story in chosen:
        event = {"id": story["story"], "main": True, "description": story["event"], "spans": _trigger(story)}
        for body, verdict in story["labels"].items():
            text = bodies[story["bodies_file"]][body]
            yield {
                "id": f"{story['story']}:{body}",
                "lang": "en",
                "text": text,
                "events": [event | {"verdict": verdict}],
            }


def read_bodies(path: Path) -> dict[str, str]:
    with path.open(encoding="utf-8") as file:
        return {row["Body ID"]: row["articleBody"].strip() for row in csv.DictReader(file)}


def _trigger(story: Record) -> list[Record]:
    match = story.get("trigger") and re.search(rf"\b{re.escape(story['trigger'])}\b", story["event"])
    return [{"start": match.start(), "end": match.end(), "label": None, "main": True}] if match else []
