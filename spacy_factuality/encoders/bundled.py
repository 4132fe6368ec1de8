"""Loading a pipeline for `factuality` to hold: a bundled one, or the user's.

A bundled model is a folder with an ordinary config and only the weights that we trained.
"""

from pathlib import Path
from typing import Any

import safetensors.torch
import spacy
from spacy.language import Language
from spacy.util import is_package, load_config, load_model_from_config

from .wrapping import deferred, trained_weights

TRAINED = Path(__file__).parents[1] / "trained"
BUNDLED = ("base", "small")
#: The bundled claim reader, which all models share.
READER = "claims"
#: Key in a pipeline's meta: which bundled model it is. It stays so when exported, and not when trained further.
BUNDLED_AS = "factuality_model"


def check_model(model: str) -> None:
    if model not in BUNDLED and not is_package(model) and not (Path(model) / "config.cfg").is_file():
        raise ValueError(
            f'There is no factuality model {model!r}. Use "base", "small", or the folder or installed package of a '
            "pipeline that you trained, such as training/model-best."
        )


def load_model(model: str) -> Language:
    check_model(model)
    return load_bundle(TRAINED / model) if model in BUNDLED else spacy.load(model)


def load_bundle(folder: Path) -> Language:
    nlp = load_model_from_config(load_config(folder / "config.cfg"), auto_fill=True)
    nlp.meta[BUNDLED_AS] = folder.name
    weights = safetensors.torch.load_file(folder / "weights.safetensors")
    for name, component in nlp.pipeline:
        model: Any = getattr(component, "model", None)
        model.initialize()
        own = {key.partition("/")[2]: value for key, value in weights.items() if key.startswith(f"{name}/")}
        if set(own) != set(trained_weights(model)):
            raise ValueError(f"The weights in {folder} do not fit its config. Reinstall spacy_factuality.")
        deferred(model).load_state_dict(own, strict=False)
    return nlp
