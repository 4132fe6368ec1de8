"""FACT's train and dev splits, made to agree with its test set and with our labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..corpora.fact import read_fact
from ..corpora.records import Record
from ..corpora.spacing import delete
from ..corpora.ud import read_trees

DEV_TEXTS = ("es03", "es10", "es16", "es23", "uy04", "uy11", "uy18", "uy25")
_SHORTEST_SHARED = 30  # letters: a byline that two texts share is no leak
_PAST_COUNTERFACTUAL = re.compile(
    r"\b(?:habría|hubi[eé](?:ra|se))(?:s|n|mos|is)?(?: sido| estado)? \w+(?:[aií]d|t|ch|s)[oa]s?\b", re.IGNORECASE
)


def split_fact(train: Path, test: Path, treebanks: Iterable[Path] | None) -> dict[str, list[Record]]:
    """The three splits. Train and dev lose the sentences that the test set repeats.

    They mark verbs only, so there a word that may be a noun is unlabelled. With no treebanks, their gold stays
    as it was published.
    """
    splits: dict[str, list[Record]] = {"train": [], "dev": [], "test": list(read_fact(test))}
    tested = {_letters(r, s) for r in splits["test"] for s in r["sentences"]}
    tested = {letters for letters in tested if len(letters) >= _SHORTEST_SHARED}
    never_nouns = _never_nouns(treebanks or [])
    for record in read_fact(train):
        shared = [sentence for sentence in record["sentences"] if _letters(record, sentence) in tested]
        record = delete(record, {place for s in shared for place in range(s["start"], s["end"] + 1)})
        if treebanks is not None:
            record["unlabelled"] = _possible_nouns(record, never_nouns)
            if record["id"] not in DEV_TEXTS:
                _widen_counterfactuals(record)
        splits["dev" if record["id"] in DEV_TEXTS else "train"].append(record)
    return splits


def _letters(record: Record, sentence: Record) -> str:
    return re.sub(r"\W", "", record["text"][sentence["start"] : sentence["end"]])


def _never_nouns(treebanks: Iterable[Path]) -> set[str]:
    """The words that the treebanks know, and all but never tag as nouns."""
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for path in treebanks:
        for _, words in read_trees(path):
            for word in words:
                tags[word["form"].lower()][word["upos"]] += 1
    # The treebanks split these two contractions, and so never show them.
    return {"al", "del"} | {form for form, counts in tags.items() if counts["NOUN"] < 0.05 * counts.total()}


def _possible_nouns(record: Record, never_nouns: set[str]) -> list[list[int]]:
    marked = {place for span in record["spans"] for place in range(span["start"], span["end"])}
    openings = {sentence["start"] for sentence in record["sentences"]}
    regions = []
    for word in re.finditer(r"[^\W\d_]{3,}", record["text"]):
        is_name = word[0].istitle() and word.start() not in openings
        follows_article = re.search(r"\b(?:el|un|una|su|sus|del) $", record["text"][: word.start()][-5:], re.IGNORECASE)
        may_be_noun = follows_article or word[0].lower() not in never_nouns
        if may_be_noun and not is_name and marked.isdisjoint(range(*word.span())):
            regions.append(list(word.span()))
    return regions


def _widen_counterfactuals(record: Record) -> None:
    """FACT marks "habría venido" U, where our labels reverse its polarity."""
    for match in _PAST_COUNTERFACTUAL.finditer(record["text"]):
        for span in record["spans"]:
            if span["label"] == "U" and match.start() <= span["start"] < match.end():
                span["label"] = ["U", "CF", "F"]
