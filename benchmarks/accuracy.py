"""The figures of a model card.

python benchmarks/accuracy.py MODEL [--split dev] [--only fact,fnc1] [--runtime torch]

It reads corpus/public, which `spacy project run corpora` makes, and assets/written.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer
from spacy.language import Language

from spacy_factuality.corpora.formats import read_records
from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.corpora.records import Record
from spacy_factuality.encoders import transformer
from spacy_factuality.encoders.sentence_encoder import sentence_encoders
from spacy_factuality.training.cache import use_cache
from spacy_factuality.training.evaluation import evaluate, load_pipeline

Figures = dict[str, Any]
MENTIONS = ("mention_macro_f", "mention_accuracy", "mention_found_f", "mention_calibration_error")
VERDICTS = ("verdict_macro_f", "verdict_accuracy", "verdict_calibration_error")
LINKS = ("link_p", "link_r", "link_f")


def plain(*keys: str) -> Callable[[Language, list[Record]], Figures]:
    def measure(nlp: Language, records: list[Record]) -> Figures:
        figures = evaluate(nlp, [record_to_doc(record) for record in records])
        return {key: figures[key] for key in keys}

    return measure


def entities(nlp: Language, records: list[Record]) -> Figures:
    """Only the noun phrases, given as targets."""
    docs = [record_to_doc(r | {"spans": [span for span in r["spans"] if span.get("entity")]}) for r in records]
    return {"CF_f": evaluate(nlp, docs)["mention_per_type"]["CF"]["f"]}


def main(model: str, split: str = "test", only: str = "", runtime: str = "onnx", cache: Path | None = None) -> None:
    """The written corpus has a test split for clinical targets alone, so its other lines show dev data."""
    public, written = "corpus/public", "assets/written"
    tests = {
        "fact": (f"{public}/fact-{split}.jsonl", plain(*MENTIONS)),
        "meantime": (f"{public}/meantime-{split}.jsonl", plain(*MENTIONS, *LINKS)),
        "uds": (f"{public}/uds-{split}.jsonl", plain("mention_pearson")),
        "starsem": (f"{public}/starsem-{split}.jsonl", plain("mention_cue_recall")),
        "ecb": (f"{public}/ecb-{split}.jsonl", plain("mention_found_f", *LINKS)),
        "clinical": (f"{written}/en-sentences-clinical-{split}.txt", entities),
        **{
            f"{lang}-dev": (f"{written}/{lang}-sentences-*-dev.txt", plain(*MENTIONS, "mention_cue_recall"))
            for lang in ("en", "es", "zh")
        },
        "documents-dev": (f"{written}/*-documents-*-dev.txt", plain(*VERDICTS, "link_f")),
        "fnc1": (f"{public}/fnc1-{split}.jsonl", plain(*VERDICTS)),
    }
    nlp = use_cache(load_pipeline(model), cache) if cache else load_pipeline(model)
    for encoder in sentence_encoders(nlp):
        encoder.runtime = runtime
    transformer._has_bf16 = lambda device: True  # A processor that lacks it emulates it, slowly.
    for name in only.split(",") if only else tests:
        pattern, measure = tests[name]
        records = [record for path in sorted(Path().glob(pattern)) for record in read_records(path)]
        figures = {key: f"{value:.3f}" for key, value in measure(nlp, records).items()} if records else f"no {pattern}"
        print(name, figures, flush=True)


if __name__ == "__main__":
    typer.run(main)
