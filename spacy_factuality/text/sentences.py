"""Where sentences end: at full stops that close no abbreviation, and at line breaks that are no hard wraps."""

import re
from collections.abc import Iterator
from functools import lru_cache
from statistics import median

import sentencex

from .languages import abbreviations, stop_words

_FULL_STOP = re.compile(r"""(?<![.!?…])[.!?…]++["'”’»)\]]*(?=\s+(\S{1,30}))|[。！？]+[”’」』）]*""")
_LAST_WORD = re.compile(r"(?:[^\W\d_]+\.)*[\w'’]*\Z")
_WORD = re.compile(r"[^\W\d_]+")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LIST_ITEM = re.compile(r"(?:[-*•–]|\d{1,2}[.)]|[a-z]\))\s")
#: Articles, conjunctions and prepositions that no headline ends with, whatever follows them.
_BREAKS_OFF = re.compile(
    "an?|the|and|or|but|nor|of|to|that|whether|if|because|than|with|from|by|at|as|its|their|his|"
    "el|l[ao]s|la|un[ao]s|una?|[yeou]|ni|pero|del?|al|que|si|porque|con|por|para|en|sin|sus?"
)
_LONGEST_ABBREVIATION = 12


def sentence_bounds(text: str, lang: str) -> list[tuple[int, int]]:
    """The character offsets of each sentence, without whitespace at its edges."""
    cuts = sorted({0, *sentence_ends(text, lang), len(text)})
    parts = ((start, text[start:end]) for start, end in zip(cuts, cuts[1:], strict=False))
    return [(at + len(part) - len(part.lstrip()), at + len(part.rstrip())) for at, part in parts if part.strip()]


def sentence_ends(text: str, lang: str) -> Iterator[int]:
    """In no order."""
    for match in _FULL_STOP.finditer(text):
        following = match[1] or ""
        if match[0] == ".":
            before = _LAST_WORD.search(text[max(match.start() - _LONGEST_ABBREVIATION, 0) : match.start()])
            ends = _full_stop_ends(before[0] if before else "", following, lang)
        else:
            ends = not following[:1].islower()
        if ends:
            yield match.end()
    yield from (start for start, _, is_wrap in line_breaks(text, lang) if not is_wrap)


def _full_stop_ends(word: str, following: str, lang: str) -> bool:
    opener = _WORD.match(following)
    if word.isupper() and opener and opener[0].isupper() and word.lower() in stop_words(lang) and len(word) > 1:
        word = word.lower()  # In capitals throughout, "NO." is as likely a word as anywhere else.
    if not _is_abbreviation(word, lang):
        return not following[0].islower() or (word.isalpha() and (len(word) > 3 or word in stop_words(lang)))
    if not (opener and following[0].isupper()):
        return False
    # An abbreviation can end a sentence too ("in the U.S. The mayor"), but a title or an initial does not.
    is_title = word.istitle() and "." not in word
    is_initial = following[1:2] == "."
    return word in stop_words(lang) or (not is_title and not is_initial and opener[0].lower() in stop_words(lang))


@lru_cache(maxsize=20_000)
def _is_abbreviation(word: str, lang: str) -> bool:
    if not word.replace(".", "").isalpha():
        return False
    if len(word) == 1 or re.fullmatch(r"(\w{1,2}\.)+\w{1,2}", word) or f"{word}." in abbreviations(lang):
        return True
    if re.fullmatch(r"[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]+", word):  # No vowel: "Sgt", "Pfc"
        return True
    codes = ("en", "es") if lang == "xx" else (lang,)
    return any(len(sentencex.segment(code, f"We saw {word}. Alder there.")) == 1 for code in codes)


def line_breaks(text: str, lang: str) -> Iterator[tuple[int, int, bool]]:
    """The offsets of the whitespace between two lines, and whether it is a hard wrap, which ends nothing. Any other
    line break ends a headline, a caption or an advert."""
    lines = list(_LINE.finditer(text))
    breaks = list(zip(lines, lines[1:], strict=False))
    single = [text.count("\n", line.end(), following.start()) < 2 for line, following in breaks]
    # Prose in capitals has no small letter to show that a line goes on. A list of headlines has no full stop.
    is_shouted = text.isupper() and text.rstrip().endswith(".")
    wrapped = [
        len(line[0])
        for (line, following), is_single in zip(breaks, single, strict=True)
        if is_single
        and 30 <= len(line[0]) <= 140
        and (line[0][-1].isalpha() if is_shouted else following[0][0].islower())
    ]
    width = median(wrapped) if wrapped and len(wrapped) * 4 >= sum(single) else None
    for (line, following), is_single in zip(breaks, single, strict=True):
        next_word = following[0].split(maxsplit=1)[0]
        is_full = width is not None and len(line[0]) + len(next_word) >= width * 0.9
        is_wrap = is_single and not _LIST_ITEM.match(following[0]) and (is_full or _runs_on(line[0], next_word, lang))
        yield line.end(), following.start(), is_wrap


def _runs_on(line: str, next_word: str, lang: str) -> bool:
    last_word = line.rsplit(maxsplit=1)[-1]
    if last_word.endswith("."):
        return last_word.istitle() and not _full_stop_ends(last_word[:-1], next_word, lang)
    if line.isupper() and next_word.isupper() and len(last_word) > 2:  # Shorter ones are codes too: "LA", "PLAN A"
        last_word = last_word.lower()
    breaks_off = _BREAKS_OFF.fullmatch(last_word) is not None
    return line[-1] in ",，" or breaks_off or (next_word[0].islower() and (line[-1].isalpha() or line[-1] == "-"))
