"""Our sentence splitter against others, on the dev files of EWT and UD Spanish.

python benchmarks/sentences.py CORPORA

It needs `pip install pysbd yasbd-lib`. Sentences are joined in tens, with a blank line after one that has no stop.
"""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import pysbd
import sentencex
import typer
import yasbd

from spacy_factuality.corpora.ud import read_trees
from spacy_factuality.text.sentences import sentence_bounds

TREEBANKS = {"ewt/en-ud-dev": "en", "ud_spanish/es_gsd-ud-dev": "es", "ud_spanish/es_ancora-ud-dev": "es"}
SPLITTERS: dict[str, Callable[[str, str], Iterable[str]]] = {
    "ours": lambda text, lang: (text[start:end] for start, end in sentence_bounds(text, lang)),
    "sentencex": lambda text, lang: sentencex.segment(lang, text),
    "yasbd": lambda text, lang: yasbd.BoundaryDetector(lang=lang).segment(text),
    "pysbd": lambda text, lang: pysbd.Segmenter(language=lang).segment(text),
}


def ends(sentences: Iterable[str]) -> set[int]:
    """Counted without whitespace, which the splitters keep or drop as they like."""
    found, total = set(), 0
    for sentence in sentences:
        found.add(total := total + len("".join(sentence.split())))
    return found


def written(comments: dict[str, str], words: list[dict]) -> str:
    spaced = (word["form"] + " " * ((word["misc"] or {}).get("SpaceAfter") != "No") for word in words)
    return comments.get("text") or "".join(spaced).strip()


def main(corpora: Path) -> None:
    for name, lang in TREEBANKS.items():
        sentences = [written(*tree) for tree in read_trees(corpora / f"{name}.conllu")]
        groups = [sentences[start : start + 10] for start in range(0, len(sentences), 10)]
        texts = ["".join(s + (" " if re.search(r'[.!?…]["”»)]*$', s) else "\n\n") for s in group) for group in groups]
        for splitter, split in SPLITTERS.items():
            pairs = [(ends(group), ends(split(text, lang))) for group, text in zip(groups, texts, strict=True)]
            false, missed = sum(len(own - gold) for gold, own in pairs), sum(len(gold - own) for gold, own in pairs)
            print(f"{name} ({len(sentences)} sentences), {splitter}: {false} false, {missed} missed")


if __name__ == "__main__":
    typer.run(main)
