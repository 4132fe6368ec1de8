"""Natural spacing for corpora that come cut into words."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from .records import Record

_SPELLINGS = {"``": "“", "''": "”", "`": "‘", "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_PUNCTUATION = re.compile(r"(?<=\S) (?=[,.;:!?%)\]”»…]+(?!\w))|(?<=[(\[“«‘¿¡]) (?=\S)")
_ENGLISH = re.compile(
    r"(?<=\S) (?=(?:n['’]t|['’] ?(?:s|m|d|re|ve|ll))\b)"  # did n't, he 's
    r"|(?<=n) (?=['’] t\b)|(?<= ['’]) (?=(?:s|t|m|d|re|ve|ll)\b)"  # didn ’ t, he ’ s
    r"|(?<=\S) (?=’)|(?<=[s,.!?]) (?='(?!\w))"  # the players ' union
    r"|(?<=\w) (?=- (?-i:[a-z]))|(?<=\w -) (?=(?-i:[a-z]))"  # long - term
    r"|(?<=[$£€]) (?=\d)|(?<=\d [,:]) (?=\d\d\d?\b)|(?<=\d \.) (?=\d)",  # $ 5 , 000
    re.IGNORECASE,
)


def surplus_spaces(text: str, *, english: bool = False) -> set[int]:
    """Where a tokenizer left a space that a writer would not. No two words are ever joined."""
    patterns = [_PUNCTUATION, _ENGLISH] if english else [_PUNCTUATION]
    places = {match.start() for pattern in patterns for match in pattern.finditer(text)}
    for line in re.finditer(r".+", text):
        for quote in re.finditer(r'(?<![^\s(])"(?!\S)', line[0]):
            closes = line[0].count('"', 0, quote.start()) % 2 or re.match(r" *($|[.,])", line[0][quote.end() :])
            places.add(line.start() + quote.start() + (-1 if closes else 1))
    return {place for place in places if text[place : place + 1] == " "}


def join_words(sentences: Iterable[list[str]]) -> tuple[Record, list[list[Record]]]:
    """A record of English text, one sentence a line, and the start and end of each word of each sentence."""
    record: Record = {"text": "", "sentences": []}
    places: list[list[Record]] = []
    for words in sentences:
        offset = len(record["text"]) + bool(places)
        tokens, start = [], 0
        for word in words:
            tokens.append({"start": start, "end": start + len(word)})
            start += len(word) + 1
        line = naturalise({"text": " ".join(words), "tokens": tokens})
        record["text"] += "\n" * bool(places) + line["text"]
        places.append([{key: offset + edge for key, edge in token.items()} for token in line["tokens"]])
        if line["text"]:
            record["sentences"].append({"start": offset, "end": len(record["text"])})
    return record, places


def naturalise(record: Record) -> Record:
    """A record of English words with a space between each two, spelt and spaced as a writer would."""
    text = re.sub(r"[^ ]+", lambda word: _SPELLINGS.get(word[0], word[0]).ljust(len(word[0]), "\0"), record["text"])
    record = delete(record | {"text": text}, matched(r"\0", text))
    return delete(record, surplus_spaces(record["text"], english=True))


def matched(pattern: str, text: str) -> set[int]:
    """The position of every character that a pattern matches."""
    return {place for match in re.finditer(pattern, text) for place in range(*match.span())}


def delete(record: Record, positions: set[int]) -> Record:
    """The record without some characters. Its tokens, spans and sentences move along, or go if nothing is left."""
    gone = sorted(positions)
    result: Record = record | {
        "text": "".join(char for index, char in enumerate(record["text"]) if index not in positions)
    }
    for field in {"tokens", "spans", "sentences"} & set(record):
        result[field] = []
        for item in record[field]:
            start, end = (item[key] - bisect_left(gone, item[key]) for key in ("start", "end"))
            if start < end or item["start"] == item["end"]:
                result[field].append(item | {"start": start, "end": end})
    return result
