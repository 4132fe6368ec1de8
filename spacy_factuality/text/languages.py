"""What we know of languages: their tokenizers and stop words, and which one a text is in."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache

import spacy
from spacy.language import Language
from spacy.util import get_lang_class

_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W\d_]+")
_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
#: The scripts that put no spaces between words, by the tokenizer that cuts them. Japanese has Han characters too.
UNSPACED = {
    "ja": re.compile(r"[\u3040-\u30ff]"),
    "zh": re.compile(r"[\u3400-\u9fff]"),
    "th": re.compile(r"[\u0e00-\u0e7f]"),
}
_QUOTED = re.compile(r"""“[^“”]*”|"[^"]*"|„[^„“]*“|«[^«»]*»|\([^()]*\)|(?<!\w)['‘].{0,300}?['’](?!\w)""")
#: Common words of other languages that stand in names: "Ursula von der Leyen".
_PARTICLES = frozenset(["af", "da", "das", "della", "den", "der", "des", "di", "du", "le", "ter", "van", "von", "zu"])
#: A language is told from this many characters.
SAMPLE = 2000


@cache
def blank(lang: str) -> Language:
    """One shared blank pipeline for each language, for its tokenizer."""
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise ValueError(
            f"spaCy has no tokenizer ready for the language {lang!r}. Try --lang xx, or another. {error}"
        ) from None


def _defaults(lang: str) -> list:
    """The multi-language code xx stands for the two languages that the models know best."""
    with suppress(ImportError):
        return [get_lang_class(code).Defaults for code in (("en", "es") if lang in ("xx", "") else (lang,))]
    return []


@cache
def stop_words(lang: str) -> frozenset[str]:
    return frozenset().union(*(defaults.stop_words for defaults in _defaults(lang)))


@cache
def abbreviations(lang: str) -> frozenset[str]:
    """Those that spaCy's tokenizer knows, each with its full stop."""
    return frozenset(word for defaults in _defaults(lang) for word in defaults.tokenizer_exceptions if word[-1] == ".")


def _unquoted(sample: str) -> str:
    """The writer's own words, where there are some. A text is not in the language that it only quotes."""
    rest = _QUOTED.sub(" ", sample)
    return rest if len(_WORD.findall(rest)) > 1 else sample


def _is_mostly(letters: int, sample: str) -> bool:
    """Whether a text with so many letters of another script is written in that script."""
    return letters >= max(4, len(_LETTER.findall(sample)) / 2) and bool(_NOT_LATIN.search(_unquoted(sample)))


def unspaced_language(text: str) -> str | None:
    """The language of a text that is mostly in a script without spaces."""
    sample = text[:SAMPLE]
    if sample.isascii():
        return None
    counts = {lang: len(script.findall(sample)) for lang, script in UNSPACED.items()}
    if not _is_mostly(sum(counts.values()), sample):
        return None
    return "ja" if counts["ja"] * 4 > counts["zh"] else max(counts, key=counts.__getitem__)


def foreign_language(text: str, lang: str, known: Collection[str]) -> str | None:
    """The language of a text that is plainly in none of the `known` ones. `lang` is the one that it came as.

    A list of names or a line of code is in no language, so a detector's guess is not enough: the text must also have
    that language's commonest words, or be in another script.
    """
    sample = text[:SAMPLE].lower()
    words = _WORD.findall(sample)
    usual = stop_words("xx") | stop_words(lang)
    if not words or sum(word in usual and len(word) > 2 for word in words) >= len(words) / 4:
        return None
    import py3langid

    guess, *others = (code for code, _ in py3langid.rank(sample)[:3])
    if guess in known:
        return None
    if _is_mostly(len(_NOT_LATIN.findall(sample)), sample):
        return None if {lang, *others} & set(known) - {"en", "es"} else guess
    telling = {word for word in words if len(word) > 1} & stop_words(guess) - usual - _PARTICLES
    is_plain = len(telling) >= 2 and sum(word in telling for word in words) >= len(words) / 10
    return guess if is_plain and telling & set(_WORD.findall(_unquoted(sample))) else None
