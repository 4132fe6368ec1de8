"""Gold on a Doc: the mentions in a span group, and the rest of the record in that group's attributes.

A span group's attributes survive a DocBin that stores no user data.
"""

from typing import cast

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ..labels import MENTION_LABELS, VERDICT_LABELS, coarse_labels
from ..text.copies import cut_at
from ..text.languages import blank
from .records import Record, as_set, check_labels, check_record

GOLD_KEY = "gold"


def record_to_doc(record: Record, *, lang: str | None = None, attr: str = "factuality") -> Doc:
    """A Doc that holds a gold record. A mention inside a token splits that token."""
    record = check_record(record)
    record["lang"] = lang or record.get("lang", "xx")
    text = record["text"]
    for span in record.get("spans", []):
        _trim(text, span)
    doc = _tokenize(blank(record["lang"]), record)
    spans = [doc.char_span(s["start"], s["end"], label=_span_label(s)) for s in record.get("spans", [])]
    mentions = cast(list[Span], spans)  # Never None: the text was cut at every edge.
    rest = {key: value for key, value in record.items() if key != "tokens"}
    doc.spans[attr] = SpanGroup(doc, name=attr, spans=mentions, attrs={GOLD_KEY: srsly.json_dumps(rest)})
    return doc


def get_gold(doc: Doc, attr: str = "factuality") -> Record:
    """The gold record of a Doc. A Doc with only a span group gets the record that the group amounts to."""
    if attr not in doc.spans:
        raise ValueError(
            f"The gold Doc {doc.text[:40]!r} has no span group {attr!r} (it has {list(doc.spans)}). Make the data with "
            f"`python -m spacy_factuality convert`, or put the mentions in doc.spans[{attr!r}]. If a reader made "
            "this Doc, turn off its gold_preproc and max_length, which drop span groups."
        )
    group = doc.spans[attr]
    stored = group.attrs.get(GOLD_KEY)
    record: Record = check_record(srsly.json_loads(stored)) if stored else {"text": doc.text, "spans": []}
    details = {(s["start"], s["end"], _span_label(s)): s for s in record.get("spans", [])}
    if len(group) or "spans" in record:
        record["spans"] = []
    for span in group:
        check_labels(span.label_, MENTION_LABELS + VERDICT_LABELS, f"mention label (on {span.text!r})")
        plain = {"start": span.start_char, "end": span.end_char, "label": span.label_}
        record["spans"].append(details.get((span.start_char, span.end_char, span.label_), plain))
    return record


def unlabelled_regions(record: Record) -> list[list[int]]:
    """Where an unmarked word may be an event all the same."""
    if "spans" not in record or record.get("unlabelled") is True:
        return [[0, len(record["text"])]]
    entities = [[span["start"], span["end"]] for span in record["spans"] if span.get("entity")]
    return [*(record.get("unlabelled") or []), *entities]


def _span_label(span: Record) -> str:
    return "|".join(coarse_labels(as_set(span.get("label"))))


def _trim(text: str, span: Record) -> None:
    words = text[span["start"] : span["end"]]
    span["start"] += len(words) - len(words.lstrip())
    span["end"] -= len(words) - len(words.rstrip())


def _tokenize(nlp: Language, record: Record) -> Doc:
    """Cut the text at every edge of a token, a mention or a sentence."""
    text = record["text"]
    if "tokens" in record:
        edges = {token[key] for token in record["tokens"] for key in ("start", "end")}
    else:
        edges = {edge for token in nlp.tokenizer(text) for edge in (token.idx, token.idx + len(token))}
    marked = [*record.get("spans", []), *record.get("sentences", [])]
    return cut_at(nlp.vocab, text, edges | {item[key] for item in marked for key in ("start", "end")})
