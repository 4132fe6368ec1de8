"""Whether a model can read a text: is it in one of its languages, and cut into words?"""

import re

from spacy.tokens import Doc

from .languages import SAMPLE, foreign_language, unspaced_language
from .layout import text_of
from .normalise import normalise

#: The languages that each bundled model can read. Those of `base` are the ones that its encoder was taught.
LANGUAGES = {
    "small": ("en", "es", "zh"),  # It was trained on a little Chinese.
    "base": tuple(
        re.findall(
            r"\w+",
            "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl "
            "nn no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh",
        )
    ),
}
_LONGEST_UNSPACED_WORD = 4


def check_language(model: str, lang: str) -> None:
    is_language = len(lang) in (2, 3) and lang != "xx"  # A host may have a name of its own, such as custom_en.
    if model in LANGUAGES and is_language and lang not in LANGUAGES[model]:
        known = "knows English and Spanish" if model == "small" else "knows about fifty languages"
        remedy = 'Use the model "base", which can.' if lang in LANGUAGES["base"] else "Translate it, or train a model."
        raise ValueError(f"The model {model!r} {known}, and cannot read a text in {lang!r}. {remedy}")


def check_readable(model: str, doc: Doc) -> None:
    """Refuse a text that the model would label at random, or that its tokenizer could not cut into words."""
    text = normalise(text_of(doc)[:SAMPLE], doc.lang_).text
    if lang := unspaced_language(text):
        check_language(model, lang)
        if doc.lang_ != lang and not _is_segmented(doc):
            raise ValueError(
                f"The text is in {lang!r}, which the tokenizer of {doc.lang_!r} cannot cut into words. Use "
                f'spacy.blank("{lang}"), or --lang {lang}.'
            )
    elif model in LANGUAGES and (lang := foreign_language(text, doc.lang_, LANGUAGES[model])):
        check_language(model, lang)


def _is_segmented(doc: Doc) -> bool:
    lengths = [len(token) for token in doc if not (token.is_punct or token.text.isascii())]
    return sum(lengths) <= _LONGEST_UNSPACED_WORD * len(lengths)
