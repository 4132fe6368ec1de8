"""The plain form of a text: no markup, invisible characters, odd spaces, hard wraps or shouting."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from .sentences import line_breaks, sentence_bounds

#: Replace text[start:end] with a string.
Edit = tuple[int, int, str]

_BLOCK_TAGS = (
    "p|div|h[1-6]|li|ul|ol|dl|dt|dd|table|thead|tbody|tr|td|th|blockquote|pre|hr|figure|figcaption|section|article|"
    "header|footer|aside|nav|main|title|head|body|html|caption|tfoot|center|iframe|noscript|form|details|summary"
)
_INLINE_TAGS = (
    "a|abbr|b|big|cite|code|em|font|i|img|ins|mark|q|small|span|strong|sub|sup|time|u|wbr|label|button|picture|"
    "source|o:p"
)
#: The first one must have a value, or "a <b and c> d" would hold a tag.
_ATTRIBUTES = r"""(?:\s++[\w:-]++\s*+=[^<>"]*+(?:"[^"<]*+"[^<>"]*+)*)?\s*+/?>"""
_ADDRESS = r"""(?:https?:|[/#])[^\s()]*+(?:\([^\s()]*+\)[^\s()]*+)?(?: "[^"\n]{0,300}")?"""
_ENTITY = r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,10});"


def _entity(match: re.Match) -> str:
    character = html.unescape(match[0])
    return character if len(character) == 1 else match[0]


def _usual_letters(match: re.Match) -> str:
    return unicodedata.normalize("NFKC", match[0])


#: In order. A number keeps that group of the match, and drops the rest.
_RULES: list[tuple[re.Pattern, str | int | Callable[[re.Match], str]]] = [
    (re.compile(r"<(script|style)\b[^<]*+(?:<(?!/?\1)[^<]*+)*</\1>|<!doctype [^<>]*+>", re.I), "\n\n"),
    (re.compile(rf"</?(?:{_BLOCK_TAGS}){_ATTRIBUTES}", re.I), "\n\n"),
    (re.compile(rf"<br{_ATTRIBUTES}\n?", re.I), "\n"),
    (re.compile(rf"</?(?:{_INLINE_TAGS}){_ATTRIBUTES}|<!--[^<>]{{0,2000}}-->", re.I), ""),
    (re.compile(_ENTITY), _entity),
    (re.compile(r"\xad(?:\r?\n)?|[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"), ""),
    (re.compile(r"\x1b\[[\d;]*+m|[\x00-\x08\x0e-\x1b\x7f]"), ""),
    # Joiners spell words in Persian and in Indic scripts, and are noise beside Latin letters.
    (re.compile(r"(?<![^\x00-\u024f])[\u200c\u200d]+"), ""),
    # Accents that are stored apart from their letter, ligatures, and the "bold" alphabets of social media.
    (re.compile(r"[^\W\d_][\u0300-\u036f]{1,3}|[\ufb00-\ufb06\U0001d400-\U0001d7ff]"), _usual_letters),
    (re.compile(r"[\u2010\u2011]"), "-"),
    (re.compile(r"([^\w\s]|_)\1{5,}"), lambda match: match[1] * 3),
    (re.compile(rf"!?\[([^\[\]\n]{{1,300}})\]\({_ADDRESS}\)"), 1),
    (re.compile(r"(?<![*a-zA-Z\d])(\*{2,3}|__)(?=[*_]?[^\s*_])((?:.|\n(?!\n)){1,500}?)(?<=\S)\1(?![a-zA-Z\d])"), 2),
    (re.compile(r"""(?<![\w*`])([*_`])(?=["“«¿¡]?\w)((?:[^*_`\n]|\n(?!\n)){1,200})(?<=\S)\1(?![\w*`])"""), 2),
    (re.compile(r"^#{1,6} +|^(?:> ?)+(?![\d=>])", re.M), ""),
    (re.compile(r"(?<=[^\W\d_])[’‘ʼ′´`＇](?=[^\W\d_])"), "'"),
    (re.compile(r"\r\n?|[\x0b\x0c\x85\u2028]"), "\n"),
    (re.compile(r"\u2029"), "\n\n"),
    (re.compile(r"[^\S\n]{2,}|[^\S\n ]"), " "),
]
_CAPITALS = re.compile(
    r"\b(?:[^\W\d_a-zß-ÿ]{2,}\b[ ']?(?:[A-Z]\b ?)?){4,}|\b(?:NOT|NEVER|NUNCA|[A-Z]+N'T)\b|(?<![\w-])NO(?= [a-z])"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
#: A list of acronyms has none: "COPD, CHF".
_WORD_GAP = re.compile(r"\w\s\w")


@dataclass(frozen=True)
class PlainText:
    """For each character of `text`, the offsets in the user's text that it stands for."""

    text: str
    starts: np.ndarray
    ends: np.ndarray

    def to_original(self, bounds: Sequence | np.ndarray) -> np.ndarray:
        """(n, 2) offsets in the user's text, for non-empty ranges of the plain one."""
        pairs = np.asarray(bounds, dtype=np.int64).reshape(-1, 2)
        return np.stack([self.starts[pairs[:, 0]], self.ends[pairs[:, 1] - 1]], 1)

    def to_plain(self, bounds: Sequence | np.ndarray) -> np.ndarray:
        """The other way. A range of which nothing is left comes out empty."""
        return overlapping(self.starts, self.ends, bounds)

    def edited(self, edits: Iterable[Edit]) -> "PlainText":
        """The edits come in order, and do not overlap."""
        parts, starts, ends, done = [], [], [], 0
        for start, end, new in edits:
            if len(new) == end - start:
                own = self.starts[start:end], self.ends[start:end]
            else:
                own = self.starts[start : start + 1].repeat(len(new)), self.ends[end - 1 : end].repeat(len(new))
            parts += [self.text[done:start], new]
            starts += [self.starts[done:start], own[0]]
            ends += [self.ends[done:start], own[1]]
            done = end
        if not parts:
            return self
        return PlainText(
            "".join([*parts, self.text[done:]]),
            np.concatenate([*starts, self.starts[done:]]),
            np.concatenate([*ends, self.ends[done:]]),
        )


def overlapping(starts: np.ndarray, ends: np.ndarray, bounds: Sequence | np.ndarray) -> np.ndarray:
    """For items that lie in order, the (n, 2) range of those that overlap each pair of offsets."""
    pairs = np.asarray(bounds, dtype=np.int64).reshape(-1, 2)
    return np.stack([ends.searchsorted(pairs[:, 0], "right"), starts.searchsorted(pairs[:, 1])], 1)


def normalise(text: str, lang: str) -> PlainText:
    plain = PlainText(text, np.arange(len(text)), np.arange(len(text)) + 1)
    for pattern, change in _RULES:
        plain = plain.edited(edit for match in pattern.finditer(plain.text) for edit in _edits(match, change))
    plain = plain.edited(_unwrapping(plain.text, lang))
    return plain.edited(_recasing(plain.text, lang))


def _edits(match: re.Match, change: str | int | Callable[[re.Match], str]) -> list[Edit]:
    if isinstance(change, int):
        return [(match.start(), match.start(change), ""), (match.end(change), match.end(), "")]
    return [(*match.span(), change if isinstance(change, str) else change(match))]


def _unwrapping(text: str, lang: str) -> Iterable[Edit]:
    for start, end, is_wrap in line_breaks(text, lang):
        if is_wrap:
            before_hyphen = text[start - 2 : start - 1] if text[start - 1] == "-" else ""
            splits_word = before_hyphen.islower() and text[end].islower()
            yield start - splits_word, end, "" if before_hyphen.isalnum() else " "


def _is_capitals(text: str) -> bool:
    """`isupper` alone passes over letters that have no case, as in Chinese with an acronym."""
    text = text.replace("ª", "").replace("º", "")
    return text.isupper() and "Lo" not in map(unicodedata.category, text)


def _recasing(text: str, lang: str) -> Iterable[Edit]:
    """Lower a sentence that is all in capitals, a long run of them, and a stressed negation. Acronyms stay."""
    if not re.search(r"[A-ZÀ-ÞА-Я]{2}", text):
        return
    for start, end in sentence_bounds(text, lang):
        sentence = text[start:end]
        if _is_capitals(sentence) and len(_WORD.findall(sentence)) > 1 and _WORD_GAP.search(sentence):
            runs = [(0, len(sentence))]
        else:
            runs = [match.span() for match in _CAPITALS.finditer(sentence) if _is_capitals(match[0])]
        first_letter = next((place for place, letter in enumerate(sentence) if letter.isalpha()), 0)
        for first, last in runs:
            first = max(first, first_letter + 1)
            lower = re.sub(r"\bi\b(?!\.)" if lang == "en" else r"(?!)", "I", sentence[first - 1 : last].lower())[1:]
            if len(lower) == last - first:
                yield start + first, start + last, lower
