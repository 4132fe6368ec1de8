"""The texts that all systems get. A word is what stands between white space."""

import random
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import spacy

from spacy_factuality.corpora.jsonl import read_jsonl
from spacy_factuality.text.layout import get_layout

WARM_UP_WORDS = 1_000
#: Ends the long text, so that a model which reads to the end has an event to label there.
LAST_SENTENCE = "The mayor resigned on Monday."


def make_workload(path: Path, words: int, long_words: int) -> dict[str, Any]:
    """The timed articles are a fixed random sample, and none of them is used to warm up."""
    texts = list(dict.fromkeys(record["text"] for record in read_jsonl(path) if record["text"].strip()))
    if len(texts) < 2:
        raise ValueError(f"{path} has {len(texts)} distinct texts. The benchmark needs two or more.")
    random.Random(0).shuffle(texts)
    timed = _until(texts[:-1], words)
    long = [*_until(_distinct_sentences(texts), long_words), LAST_SENTENCE] if long_words else []
    return {
        "all": texts,
        "timed": timed,
        "warm_up": _until(texts[len(timed) :], min(WARM_UP_WORDS, words)),
        "long": long,
    }


def _until(texts: Iterable[str], words: int) -> list[str]:
    taken = []
    for text in texts:
        taken.append(text)
        words -= len(text.split())
        if words <= 0:
            break
    return taken


def _distinct_sentences(texts: list[str]) -> Iterator[str]:
    """No sentence twice, since a repeated one is encoded once. When they run out, they come again under a number."""
    docs = spacy.blank("en").pipe(texts)
    found = (doc[start:end].text for doc in docs for start, end in get_layout(doc).sentences.tolist())
    sentences = dict.fromkeys(" ".join(sentence.split()) for sentence in found)
    sentences.pop(LAST_SENTENCE, None)
    yield from sentences
    for number in count(2):
        yield from (f"Day {number}: {sentence}" for sentence in sentences)
