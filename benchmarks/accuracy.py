"""The figures of a model card.

python benchmarks/accuracy.py MODEL [--split dev] [--only fact,fnc1] [--runtime torch]

It reads corpus/public, which `spacy project run corpora` makes, and assets/written.
"""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import typer
from spacy.language import Language

from spacy_factuality.corpora.formats import read_records
from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.corpora.records import Record
from spacy_factuality.encoders import transformer
from spacy_factuality.encoders.sentence_encoder import sentence_encoders
from spacy_factuality.text.languages import blank
from spacy_factuality.training.cache import use_cache
from spacy_factuality.training.evaluation import annotate_gold, evaluate, load_pipeline
from spacy_factuality.verdicts.scorer import score_verdicts

Figures = dict[str, Any]
MENTIONS = ("mention_macro_f", "mention_accuracy", "mention_found_f", "mention_calibration_error")
VERDICTS = ("verdict_macro_f", "verdict_accuracy", "verdict_calibration_error", "ask_macro_f", "ask_accuracy")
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


def articles(nlp: Language, records: list[Record]) -> Figures:
    """The scorer's figures; how often a description of another story gets None; and whether evidence is faithful."""
    chance, ask = random.Random(0), nlp.get_pipe("doc_factuality").ask
    stories = {record["events"][0]["id"]: record["events"][0]["description"] for record in records}
    scored, refused, moves = [], [], []
    answers: dict[tuple[int, str], Any] = {}
    for number, record in enumerate(records):
        (example,) = annotate_gold(nlp, [record_to_doc(record)], given=False, verdicts=True)
        doc, event = example.predicted, record["events"][0]
        verdict = answers[id(doc), event["description"]] = ask(doc, blank("en").make_doc(event["description"]))
        other = chance.choice([text for story, text in stories.items() if story != event["id"]])
        refused.append(ask(doc, blank("en").make_doc(other)) is None)
        scored.append(example)
        if verdict and number % 6 == 0 and len(sentences := doc._.factuality_data["sentences"]["bounds"]) > 2:
            top = verdict.evidence[0].sentence
            rest = [bounds for bounds in sentences if bounds[0] != top.start_char]
            cuts = [(top.start_char, top.end_char), chance.choice(rest)]
            shorter = (blank("en").make_doc(doc.text[:start] + doc.text[end:]) for start, end in cuts)
            after = [ask(text, blank("en").make_doc(event["description"])) for text in shorter]
            if all(after):
                moves.append([abs(answer.scores[verdict] - verdict.score) for answer in after])
    figures = score_verdicts(scored, ask=lambda doc, description: answers[id(doc), description.text])
    top_move, random_move = np.mean(moves, 0)
    return {key: figures[key] for key in (*VERDICTS, "ask_calibration_error")} | {
        "other_story_none": np.mean(refused),
        "move_without_top_sentence": top_move,
        "move_without_random_sentence": random_move,
    }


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
        "documents-dev": (f"{written}/*-documents-*-dev.txt", plain(*VERDICTS, "ask_absent_recall", "link_f")),
        "fnc1": (f"{public}/fnc1-{split}.jsonl", articles),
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
