"""UDS It Happened v2 (White et al., Rudinger et al.): English verbs scored from -3 to 3, over the EWT trees.

A negative score means "did not happen, or has not yet". The tree tells CF from U where it can.
"""

from collections.abc import Iterator
from pathlib import Path

import srsly

from .records import Record
from .ud import read_trees

_CLEAR = 1.0
_MAY_BE_EVENTS = {"NOUN", "ADJ", "VERB"}
_NEGATORS = {"no", "not", "never", "nothing", "nobody", "none", "neither", "nor"}
_FUTURE = {"will", "shall", "wo", "'ll", "ll"}
_CONDITIONS = {"if", "unless", "whether"}


def read_uds(path: Path, trees_path: Path) -> Iterator[Record]:
    """A record a sentence, spaced as its writer spaced it."""
    trees = [words for _, words in read_trees(trees_path)]
    for row in srsly.read_jsonl(path):
        words = trees[row["file_idx"]]
        if len(words) != len(row["text"].split()):
            raise ValueError(f"{path}, sentence {row['idx']}: its words are not those of its tree in {trees_path}.")
        scores = {target["span1"][0]: target["label"] for target in row["targets"]}
        text, spans, unlabelled = "", [], []
        for index, word in enumerate(words):
            start, end = len(text), len(text) + len(word["form"])
            text += word["form"] + ("" if (word["misc"] or {}).get("SpaceAfter") == "No" else " ")
            if index in scores:
                label = _label(scores[index], word, words)
                spans.append({"start": start, "end": end, "label": label, "value": scores[index], "type": "verb"})
            elif word["upos"] in _MAY_BE_EVENTS and word["deprel"] not in ("aux", "auxpass"):
                unlabelled.append([start, end])
        text = text.rstrip()
        record = {"id": f"uds-{path.stem}:{row['idx']}", "lang": "en", "text": text, "spans": spans}
        yield record | {"unlabelled": unlabelled, "sentences": [{"start": 0, "end": len(text)}]}


def _label(score: float, verb: Record, words: list[Record]) -> str | list[str] | None:
    head = words[verb["head"] - 1] if verb["deprel"] in ("cop", "aux", "auxpass") else verb
    children = _children(head, words)
    negated = _is_negated(children, words)
    modals = {child["form"].lower() for child in children if child["xpos"] == "MD"}
    supposed = any(child["deprel"] == "mark" and child["form"].lower() in _CONDITIONS for child in children)
    ordered = (verb["feats"] or {}).get("Mood") == "Imp"
    asked = any(child["form"].startswith("?") for child in children)
    is_open = bool(modals or supposed or ordered or asked)
    if score > 0 and negated:
        return None
    if score >= _CLEAR:
        return ["F", "U"] if is_open else "F"
    if score > -_CLEAR:
        if negated:
            return ["CF", "U"]
        return ["F", "U"] if score >= 0 or is_open else None
    perfect = any(child["deprel"] == "aux" and child["lemma"] == "have" for child in children)
    unable = negated and modals & {"can", "ca", "could", "would"}
    if is_open and (modals & _FUTURE or not (perfect or unable)):
        return "U"
    verbs = [verb, *(child for child in children if child["deprel"] in ("aux", "auxpass"))]
    finite = any(word["xpos"] in ("VBD", "VBP", "VBZ") for word in verbs)
    plain = finite and not is_open and head["deprel"] != "ccomp" and verb["form"].lower() != "going"
    return "CF" if negated and plain else ["CF", "U"]


def _children(head: Record, words: list[Record]) -> list[Record]:
    return [word for word in words if word["head"] == head["id"]]


def _is_negated(children: list[Record], words: list[Record]) -> bool:
    """By its own negator, or by that of its subject or object, as in "no one came"."""
    arguments = [child for child in children if child["deprel"] in ("nsubj", "nsubjpass", "dobj")]
    near = [*children, *(word for argument in arguments for word in _children(argument, words))]
    return any(w["deprel"] == "neg" or (w["form"].lower() in _NEGATORS and w["upos"] != "INTJ") for w in near)
