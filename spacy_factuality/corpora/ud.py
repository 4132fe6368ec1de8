"""Universal Dependencies treebanks: trees, and their text with no factuality labels."""

from collections.abc import Iterator
from pathlib import Path

from .records import Record


def read_trees(path: Path) -> Iterator[tuple[dict[str, str], list[Record]]]:
    """The comments and the words of each sentence of a CoNLL-U file."""
    import conllu

    with path.open(encoding="utf-8") as file:
        for tree in conllu.parse_incr(file):
            yield tree.metadata, [word for word in tree if isinstance(word["id"], int)]


def read_ud(path: Path, lang: str) -> Iterator[Record]:
    """A record a sentence. Its mentions are unknown."""
    for number, (comments, _) in enumerate(read_trees(path), 1):
        text = comments["text"]
        yield {"id": f"{path.stem}:{number}", "lang": lang, "text": text, "sentences": [{"start": 0, "end": len(text)}]}
