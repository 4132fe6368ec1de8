"""Label unlabelled training text with one model, for another to learn from.

    python -m spacy_factuality.training.teach MODEL PUBLIC_DIR GOLD_DIR OUT_DIR [--cache DIR]

OUT_DIR gets the files of GOLD_DIR, and beside them the model-labelled sentences of each training corpus.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

import srsly
import typer
from spacy.tokens import Doc

from ..corpora.formats import read_records
from ..corpora.records import Record
from ..encoders.bundled import load_model
from ..results.labels import ROLES, VERDICT_LABELS
from ..results.stored import get_results
from ..text.languages import blank
from .cache import use_cache
from .editing import split_sentences

#: A label that the teacher gives at least this much stays allowed.
_PLAUSIBLE = 0.2


def taught_sentences(doc: Doc) -> Iterator[Record]:
    """The tagger's results on a Doc, as a gold record for each sentence."""
    results = get_results(doc, "factuality")
    mentions, spans, sentences = results["mentions"], [], []
    for (start, end), scores, cues in zip(mentions["bounds"], mentions["scores"], mentions["cues"], strict=True):
        labels = [label for label, score in zip(VERDICT_LABELS, scores, strict=True) if score >= _PLAUSIBLE]
        spans.append({"start": start, "end": end, "label": labels} | ({"cues": cues} if cues else {}))
    for (start, end), scores in zip(results["sentences"]["bounds"], results["sentences"]["roles"], strict=True):
        roles = [role for role, score in zip(ROLES, scores, strict=True) if score > 0.5]
        sentences.append({"start": start, "end": end, "roles": roles})
        if own := [number for number, span in enumerate(spans) if start <= span["start"] < end]:
            spans[max(own, key=mentions["salience"].__getitem__)]["main"] = True
    return split_sentences({"lang": doc.lang_, "text": doc.text, "spans": spans, "sentences": sentences})


def main(model: str, public: Path, gold: Path, output: Path, cache: Path | None = None) -> None:
    nlp = use_cache(load_model(model), cache) if cache else load_model(model)
    shutil.copytree(gold, output, dirs_exist_ok=True)
    for name in ("uds", "udspanish", "fnc1"):
        docs = (
            blank(record["lang"]).make_doc(record["text"]) for record in read_records(public / f"{name}-train.jsonl")
        )
        tagged = nlp.pipe(docs, disable=["doc_factuality"], batch_size=32 if name == "fnc1" else 512)
        distinct = {record["text"]: record for doc in tagged for record in taught_sentences(doc)}
        srsly.write_jsonl(output / f"taught-{name}.jsonl", distinct.values())
        print(f"{name}: {len(distinct)} sentences")


if __name__ == "__main__":
    typer.run(main)
