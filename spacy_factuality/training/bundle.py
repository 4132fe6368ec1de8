"""Calibrate a trained pipeline on dev data, and write it as a bundled model.

python -m spacy_factuality.training.bundle MODEL MIX_DIR OUT_DIR [--cache DIR]
"""

from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
import typer
from spacy.language import Language
from spacy.training import Example
from thinc.api import Config

from ..claims.gold import claims_of
from ..claims.indexed_text import IndexedText
from ..claims.network import ANSWERS, ClaimNetwork
from ..corpora.gold import get_gold
from ..corpora.records import allowed_row, as_set
from ..encoders.bundled import load_model
from ..encoders.wrapping import trained_weights
from ..pipeline.claim_factuality import reader_of
from ..results.labels import coarse_labels
from ..results.stored import find_mention, get_results
from .cache import use_cache
from .reader import GOLD_TARGETS, make_reader


def fit_temperature(scores: list[list[float]], allowed: list[list[bool]]) -> float:
    """The temperature, on a grid from 0.5 to 4, under which the allowed labels are likeliest."""
    if not any(map(any, allowed)):
        raise ValueError("The dev data has no label to calibrate on. It needs labelled mentions, verdicts or claims.")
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
            if (number := find_mention(results, span["start"], span["end"])) is not None:
                scores.append(results["mentions"]["scores"][number])
                allowed.append(allowed_row(coarse_labels(as_set(span.get("label")))))
    tagger.targets = None
    tagger.head.temperature *= fit_temperature(scores, allowed)


def calibrate_verdicts(nlp: Language, examples: list[Example]) -> None:
    judge: Any = nlp.get_pipe("doc_factuality")
    scores, allowed = [], []
    for example, doc in zip(examples, nlp.pipe(example.predicted for example in examples), strict=True):
        for event in get_gold(example.reference).get("events", []):
            if event.get("main") and doc._.factuality:
                scores.append(list(doc._.factuality.scores.values()))
                allowed.append(allowed_row(event.get("verdict")))
    judge.head.temperature *= fit_temperature(scores, allowed)


@torch.no_grad()
def calibrate_claims(network: ClaimNetwork, examples: list[Example]) -> None:
    scores, allowed = [], []
    for record in (get_gold(example.reference) for example in examples):
        text = IndexedText(record["text"], record["lang"], network.lexicon)
        for claim in claims_of(record):
            if passage := network.find(text, claim.text):
                scores.append(network.read([passage]).answers[0].softmax(0).tolist())
                allowed.append([answer in claim.allowed for answer in ANSWERS])
    network.temperature.fill_(fit_temperature(scores, allowed))


def write_bundle(nlp: Language, folder: Path) -> None:
    """The components' config, and the trained weights in half precision."""
    folder.mkdir(parents=True, exist_ok=True)
    config = nlp.config.interpolate()
    Config({"nlp": config["nlp"], "components": config["components"]}).to_disk(folder / "config.cfg")
    weights = {
        f"{name}/{key}": (value.half() if value.is_floating_point() else value).detach().cpu().contiguous()
        for name, component in nlp.pipeline
        for key, value in trained_weights(getattr(component, "model", None)).items()
    }
    safetensors.torch.save_file(weights, folder / "weights.safetensors")


def main(model: str, mix: Path, output: Path, cache: Path | None = None) -> None:
    nlp = use_cache(load_model(model), cache) if cache else load_model(model)
    if reader := reader_of(nlp):
        calibrate_claims(reader.network, make_reader(mix / "claims-dev")(nlp))
    else:
        calibrate_mentions(nlp, make_reader(mix / "mentions-dev")(nlp))
        calibrate_verdicts(nlp, make_reader(mix / "verdicts-dev")(nlp))
    write_bundle(nlp, output)


if __name__ == "__main__":
    typer.run(main)
