"""Calibrate a trained pipeline on dev data, and write it as a bundled model.

python -m spacy_factuality.training.bundle MODEL MIX_DIR OUT_DIR [--cache DIR]
"""

from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import typer
from spacy.language import Language
from spacy.training import Example
from thinc.api import Config

from ..corpora.gold import get_gold
from ..corpora.records import as_set
from ..labels import coarse_labels
from ..pipeline.bundled import load_model, trained_weights
from ..pipeline.tagger_gold import allowed_row
from ..stored import find_mention, get_results
from ..text.languages import blank
from .cache import use_cache
from .reader import GOLD_TARGETS, make_reader


def fit_temperature(scores: list[list[float]], allowed: list[list[bool]]) -> float:
    """The temperature, on a grid from 0.5 to 4, under which the allowed labels are likeliest."""
    grid = np.geomspace(0.5, 4, 85)
    mask = np.array(allowed)
    weights = np.array(scores)[mask.any(1)].clip(1e-12) ** (1 / grid[:, None, None])
    likelihood = np.log((weights * mask[mask.any(1)]).sum(2) / weights.sum(2)).sum(1)
    return float(grid[likelihood.argmax()])


def calibrate_mentions(nlp: Language, examples: list[Example]) -> None:
    tagger: Any = nlp.get_pipe("token_factuality")
    tagger.targets, scores, allowed = GOLD_TARGETS, [], []
    docs = nlp.pipe((example.predicted for example in examples), disable=["doc_factuality"], batch_size=512)
    for example, doc in zip(examples, docs, strict=True):
        results = get_results(doc, tagger.attr)
        for span in get_gold(example.reference).get("spans", []):
            scores.append(results["mentions"]["scores"][find_mention(results, span["start"], span["end"])])
            allowed.append(allowed_row(coarse_labels(as_set(span.get("label")))))
    tagger.targets = None
    tagger.head.temperature *= fit_temperature(scores, allowed)


def calibrate_verdicts(nlp: Language, examples: list[Example]) -> None:
    """On the main events and the described ones together."""
    judge: Any = nlp.get_pipe("doc_factuality")
    scores, allowed = [], []
    for example, doc in zip(examples, nlp.pipe(example.predicted for example in examples), strict=True):
        for event in get_gold(example.reference).get("events", []):
            answers = [doc._.factuality] if event.get("main") else []
            if "description" in event:
                answers.append(judge.ask(doc, blank(doc.lang_).make_doc(event["description"])))
            scores += [list(answer.scores.values()) for answer in answers if answer]
            allowed += [allowed_row(event.get("verdict")) for answer in answers if answer]
    judge.head.temperature *= fit_temperature(scores, allowed)


def write_bundle(nlp: Language, folder: Path) -> None:
    """The components' config, and the trained weights in half precision."""
    folder.mkdir(parents=True, exist_ok=True)
    config = nlp.config.interpolate()
    Config({"nlp": config["nlp"], "components": config["components"]}).to_disk(folder / "config.cfg")
    weights = {
        f"{name}/{key}": value.detach().cpu().half().contiguous()
        for name, component in nlp.pipeline
        for key, value in trained_weights(getattr(component, "model", None)).items()
    }
    safetensors.torch.save_file(weights, folder / "weights.safetensors")


def main(model: str, mix: Path, output: Path, cache: Path | None = None) -> None:
    nlp = use_cache(load_model(model), cache) if cache else load_model(model)
    calibrate_mentions(nlp, make_reader(mix / "mentions-dev")(nlp))
    calibrate_verdicts(nlp, make_reader(mix / "verdicts-dev")(nlp))
    write_bundle(nlp, output)
    for name in ("token_factuality", "doc_factuality"):
        print(f"{name}: temperature {float(nlp.get_pipe(name).head.temperature):.2f}")  # type: ignore[attr-defined]


if __name__ == "__main__":
    typer.run(main)
