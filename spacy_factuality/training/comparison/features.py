"""A corpus's Examples, as they are or with a frozen encoder's vectors, made once for all systems and runs."""

from functools import cached_property
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.training import Example
from thinc.api import Config, torch2xp, xp2torch
from tqdm import tqdm

from ...corpora.gold import record_to_doc
from ...corpora.records import Record
from ...encoders.ranges import pool
from ...text.copies import IS_PLAIN
from ...text.layout import get_layout
from ..cache import use_cache
from ..reader import GOLD_TARGETS, make_example
from .configs import overridden


class Features:
    def __init__(self, records: list[Record]) -> None:
        self.records = records
        self._encoded: dict[str, list[Example]] = {}

    @cached_property
    def examples(self) -> list[Example]:
        return [_example(record) for record in self.records]

    def for_system(self, config: Config) -> tuple[Config, list[Example]]:
        """Where the tok2vec is frozen, it leaves the pipeline, and its listener finds the vectors on the Docs."""
        values = config.interpolate()
        pipeline = values["nlp"]["pipeline"]
        if "tok2vec" not in pipeline or "tok2vec" not in values["training"]["frozen_components"]:
            return config, self.examples
        encoder = values["components"]["tok2vec"]["model"]
        if (key := srsly.json_dumps(encoder, sort_keys=True)) not in self._encoded:
            self._encoded[key] = self._encode(encoder, Path(values["paths"]["cache"]))
        return overridden(config, {"nlp.pipeline": [n for n in pipeline if n != "tok2vec"]}), self._encoded[key]

    def _encode(self, encoder: dict, cache: Path) -> list[Example]:
        nlp = spacy.blank("xx")
        nlp.add_pipe("tok2vec", config={"model": encoder})
        nlp.initialize(lambda: self.examples)
        docs = use_cache(nlp, cache).pipe((example.predicted.copy() for example in self.examples), batch_size=64)
        shown = tqdm(docs, "Encoding", len(self.examples), leave=False, disable=None)
        return [
            Example(doc, example.reference) if doc.spans[GOLD_TARGETS] else _condensed(doc, record)
            for doc, example, record in zip(shown, self.examples, self.records, strict=True)
        ]


def _example(record: Record) -> Example:
    """The papers' systems read a corpus as it stands."""
    example = make_example(record_to_doc(record), given_sentences=True)
    example.predicted.user_data[IS_PLAIN] = True
    return example


def _condensed(doc: Any, record: Record) -> Example:
    """Without mentions, a judge reads only each sentence's mean. So one token a sentence gives the same graph, in a
    twentieth of the memory."""
    sentences = get_layout(doc).sentences
    places = [{"start": 2 * number, "end": 2 * number + 1} for number in range(len(sentences))]
    example: Any = _example({"text": "x " * len(sentences), "sentences": places, "events": record["events"]})
    example.predicted.tensor = torch2xp(pool(xp2torch(doc.tensor), sentences))
    return example
