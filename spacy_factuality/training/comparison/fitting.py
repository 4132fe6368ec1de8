"""spaCy's training loop on Examples that are in memory, so that many runs read and encode their data once."""

from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.training.loop import create_train_batches, train_while_improving
from spacy.util import fix_random_seed, load_model_from_config, registry
from thinc.api import Config

from .configs import overridden

_SHARED = ["vocab", "tokenizer"]


def fit(config: Config, train: list[Example], dev: list[Example]) -> tuple[Language, list[float]]:
    """The pipeline of the epoch with the best macro-F1 on `dev`, and that figure after each epoch."""
    variables = config.interpolate()["vars"]
    if variables["epochs"] < 1:
        raise ValueError(f"vars.epochs must be at least 1, not {variables['epochs']}.")
    steps = -(-len(train) // variables["batch_size"])
    config = overridden(config, {"training.max_steps": steps * variables["epochs"]})
    fix_random_seed(config["system"]["seed"])
    nlp = load_model_from_config(config, auto_fill=True)
    training = registry.resolve(nlp.config.interpolate()["training"])
    nlp.initialize(lambda: train, sgd=training["optimizer"])
    updates = train_while_improving(
        nlp,
        training["optimizer"],
        create_train_batches(nlp, lambda nlp: train, training["batcher"], variables["epochs"]),
        lambda: (0.0, {}),  # spaCy would evaluate after an epoch's first step; we do so after its last.
        dropout=training["dropout"],
        eval_frequency=steps,
        accumulate_gradient=training["accumulate_gradient"],
        patience=0,
        max_steps=0,
        exclude=[],
        annotating_components=[],
        before_update=training["before_update"],
    )
    history: list[float] = []
    for step, _ in enumerate(updates, 1):
        if not step % steps:
            history.append(score(nlp, dev)["verdict_macro_f"] or 0.0)
            if history[-1] > max(history[:-1], default=-1):
                best = nlp.to_bytes(exclude=_SHARED)
    return nlp.from_bytes(best, exclude=_SHARED), history


def score(nlp: Language, examples: list[Example]) -> dict[str, Any]:
    """The verdict scores. `nlp.evaluate` would also tokenise each text again, and score the tokens."""
    docs = nlp.pipe(example.predicted.copy() for example in examples)
    judged = [Example(doc, example.reference) for doc, example in zip(docs, examples, strict=True)]
    component: Any = nlp.pipeline[-1][1]
    return {name: value for name, value in component.score(judged).items() if name.startswith("verdict_")}
