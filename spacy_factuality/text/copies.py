"""The Doc that the models read: a copy of the user's, in plain form and with no annotation."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.attrs import NORM
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from .languages import UNSPACED, blank
from .layout import GIVEN_SENTENCES, get_layout, share_layout, text_of, token_bounds
from .normalise import PlainText, normalise

#: Key in `doc.user_data`: the Doc is in plain form already.
IS_PLAIN = "spacy_factuality.plain"
MAX_CHARACTERS = 1_000_000

_OVERLONG = re.compile(r"(?<!\S)\S{200,}")
_PART_OF_OVERLONG = 40


@dataclass(frozen=True)
class PlainCopy:
    """`plain` leads from the offsets of `doc` to those of the user's text. It is None where they are the same."""

    doc: Doc
    plain: PlainText | None

    def tokens(self, bounds: Any) -> np.ndarray:
        """The copy's token bounds for the user's character offsets, without those that held only markup."""
        layout = get_layout(self.doc)
        found = layout.to_tokens(self.plain.to_plain(bounds) if self.plain else bounds)
        # Some markup leaves whitespace behind.
        kept = np.flatnonzero([not (self.plain and word.isspace()) for word in layout.words])
        found = kept.searchsorted(found)
        first, last = found[found[:, 0] < found[:, 1]].T
        return np.stack([kept[first], kept[last - 1] + 1], 1)


def check_doc(doc: Doc) -> None:
    if not isinstance(doc, Doc):
        raise TypeError(f"Expected a Doc, not {type(doc).__name__}. Make one with nlp(text) or nlp.make_doc(text).")
    _check_length(doc[-1].idx + len(doc[-1]) if len(doc) else 0)


def _check_length(length: int) -> None:
    if length > MAX_CHARACTERS:
        raise ValueError(f"The text has {length:,} characters, and the limit is {MAX_CHARACTERS:,}. Split it.")


def plain_copy(doc: Doc, nlp: Language, vocab: Vocab, kept: Iterable[tuple[int, int]] = ()) -> PlainCopy:
    """A text that is plain already keeps its tokens. Any other is cut anew, by `nlp` if it has the Doc's language, and
    also at the character offsets `kept`. `vocab` is that of the pipeline that will read the copy."""
    text = text_of(doc)
    plain = None if doc.user_data.get(IS_PLAIN) else normalise(text, doc.lang_)
    if plain is None or plain.text == text:
        return PlainCopy(bare_copy(doc, vocab), None)
    cutter = nlp if doc.lang_ in (nlp.lang, "") else blank(doc.lang_)
    copy = _recut(tokenize(cutter, plain.text), plain.text, plain.to_plain(list(kept)).ravel())
    if GIVEN_SENTENCES in doc.user_data:
        copy.user_data[GIVEN_SENTENCES] = plain.to_plain(doc.user_data[GIVEN_SENTENCES]).tolist()
    copy.user_data[IS_PLAIN] = True
    return PlainCopy(bare_copy(copy, vocab) if vocab.vectors.size else copy, plain)


def bare_copy(doc: Doc, vocab: Vocab) -> Doc:
    """A Doc with the same tokens as one that is in plain form."""
    layout = get_layout(doc)
    spaces = (np.append(layout.starts[1:], len(layout.text)) > layout.ends).tolist() if len(doc) else []
    # The Doc's own vocabulary saves filling a second one, but a model with static vectors needs its own.
    copy = Doc(vocab if vocab.vectors.size else doc.vocab, words=layout.words, spaces=spaces)
    norms: Any = doc.to_array([NORM])  # The tokenizer reads "n't" as "not", and spaCy's CNN learns that.
    copy.from_array([NORM], norms)
    copy.user_data[IS_PLAIN] = True
    share_layout(doc, copy)
    return copy


def make_doc(nlp: Language, text: str) -> Doc:
    """Like `nlp.make_doc`, but no token holds both a word and markup, and the time is linear for any text."""
    _check_length(len(text))
    plain = normalise(text, nlp.lang or "xx")
    doc = tokenize(nlp, plain.text)
    if plain.text == text:
        return doc
    words = [(token.idx, token.idx + len(token)) for token in doc if not token.is_space]
    return cut_at(nlp.vocab, text, plain.to_original(words).ravel().tolist())


def sentences_of(doc: Doc, nlp: Language) -> list[Span]:
    """Our sentences, as spans of the user's Doc. A line with no letter or digit is none."""
    check_doc(doc)
    copy = plain_copy(doc, nlp, doc.vocab)
    layout = get_layout(copy.doc)
    bounds = [(a, b) for a, b in layout.to_characters(layout.sentences) if any(map(str.isalnum, layout.text[a:b]))]
    tokens = token_bounds(doc, copy.plain.to_original(bounds) if copy.plain else bounds)
    return [doc[start:end] for start, end in tokens.tolist()]


def cut_at(vocab: Vocab, text: str, edges: Iterable[int]) -> Doc:
    """A Doc with a token between each two offsets. A space after a word is no token."""
    words: list[str] = []
    spaces: list[bool] = []
    position = 0
    for end in sorted({*edges, len(text)}):
        if end > position:
            words.append(text[position:end])
            spaces.append(text[end : end + 1] == " " and not words[-1].isspace())
            position = end + spaces[-1]
    return Doc(vocab, words=words, spaces=spaces)


def tokenize(nlp: Language, text: str) -> Doc:
    """spaCy's tokenizer takes quadratic time on a long run with no space, so such a run is cut evenly instead."""
    runs = [] if nlp.lang in UNSPACED else [match.span() for match in _OVERLONG.finditer(text)]
    if not runs:
        return nlp.tokenizer(text)
    letters = list(text)
    for start, end in runs:
        letters[start:end] = "x" + " " * (end - start - 2) + "x"
    masked = nlp.tokenizer("".join(letters))
    inside = np.zeros(len(text) + 1, bool)
    for start, end in runs:
        inside[start + 1 : end] = True
    edges = [edge for token in masked for edge in (token.idx, token.idx + len(token)) if not inside[edge]]
    return cut_at(masked.vocab, text, [*edges, *(e for run in runs for e in range(*run, _PART_OF_OVERLONG))])


def _recut(doc: Doc, text: str, edges: np.ndarray) -> Doc:
    if not len(edges):
        return doc
    own = {edge for token in doc for edge in (token.idx, token.idx + len(token))}
    return doc if own >= set(edges.tolist()) else cut_at(doc.vocab, text, own | set(edges.tolist()))
