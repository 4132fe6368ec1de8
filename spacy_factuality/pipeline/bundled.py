"""Loading a pipeline for `factuality` to hold: a bundled one, or the user's.

A bundled model is a folder with an ordinary config and only the weights that we trained.
"""

import re
from pathlib import Path
from typing import Any

import safetensors.torch
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import is_package, load_config, load_model_from_config

from ..models.wrapping import deferred
from ..text.languages import foreign_language, unspaced_language
from ..text.layout import text_of

TRAINED = Path(__file__).parents[1] / "trained"
BUNDLED = ("base", "small")
#: The languages that each can read. Those of `base` are the ones that its encoder was taught.
LANGUAGES = {
    "small": ("en", "es"),
    "base": tuple(
        re.findall(
            r"\w+",
            "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl "
            "nn no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh",
        )
    ),
}
#: The bundled claim reader, which all models share.
READER = "claims"
_LONGEST_UNSPACED_WORD = 4


def check_model(model: str) -> None:
    if model not in BUNDLED and not is_package(model) and not (Path(model) / "config.cfg").is_file():
        raise ValueError(
            f'There is no factuality model {model!r}. Use "base", "small", or the folder or installed package of a '
            "pipeline that you trained, such as training/model-best."
        )


def check_language(model: str, lang: str) -> None:
    if model in LANGUAGES and lang not in (*LANGUAGES[model], "xx", ""):
        known = "knows English and Spanish" if model == "small" else "knows about fifty languages"
        remedy = 'Use the model "base", which can.' if lang in LANGUAGES["base"] else "Translate it, or train a model."
        raise ValueError(f"The model {model!r} {known}, and cannot read a text in {lang!r}. {remedy}")


def check_readable(model: str, doc: Doc) -> None:
    """Refuse a text that the model would label at random, or that its tokenizer could not cut into words."""
    text = text_of(doc)
    if lang := unspaced_language(text):
        check_language(model, lang)
        if doc.lang_ != lang and len(text) > _LONGEST_UNSPACED_WORD * sum(not token.is_punct for token in doc):
            raise ValueError(
                f"The text is in {lang!r}, which the tokenizer of {doc.lang_!r} cannot cut into words. Use "
                f'spacy.blank("{lang}"), or --lang {lang}.'
            )
    elif model in LANGUAGES and (lang := foreign_language(text, doc.lang_, LANGUAGES[model])):
        check_language(model, lang)


def load_model(model: str) -> Language:
    check_model(model)
    return load_bundle(TRAINED / model) if model in BUNDLED else spacy.load(model)


def load_bundle(folder: Path) -> Language:
    nlp = load_model_from_config(load_config(folder / "config.cfg"), auto_fill=True)
    weights = safetensors.torch.load_file(folder / "weights.safetensors")
    for name, component in nlp.pipeline:
        model: Any = getattr(component, "model", None)
        model.initialize()
        own = {key.partition("/")[2]: value for key, value in weights.items() if key.startswith(f"{name}/")}
        if set(own) != set(trained_weights(model)):
            raise ValueError(f"The weights in {folder} do not fit its config. Reinstall spacy_factuality.")
        deferred(model).load_state_dict(own, strict=False)
    return nlp


def trained_weights(model: Any) -> dict[str, Any]:
    """All that a model holds but the frozen weights of a pretrained transformer."""
    state = deferred(model).state_dict(keep_vars=True)
    return {key: value for key, value in state.items() if value.requires_grad or ".transformer." not in key}
