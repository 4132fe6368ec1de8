"""Gold on a Doc: the mentions in a span group, and the rest of the record in that group's attributes.

A span group's attributes survive a DocBin that stores no user data.
"""

from collections.abc import Iterable
from typing import cast

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ..results.labels import MENTION_LABELS, VERDICT_LABELS, coarse_labels
from ..text.copies import cut_at, tokenize
from ..text.languages import blank
from .records import Record, as_set, check_labels, check_record

GOLD_KEY = "gold"
#: With one of these labels, a span in `doc.ents` is an event that was marked with a tool for entities.
_EVENT_TYPES = (*MENTION_LABELS, *VERDICT_LABELS, "EVENT")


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
    """The gold record of a Doc. A Doc with only a span group gets the record that the group amounts to, in which
    the spans that are also in `doc.ents` are entities."""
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
    entities = {(ent.start, ent.end) for ent in doc.ents if ent.label_ not in _EVENT_TYPES}
    for span in group:
        check_labels(span.label_, MENTION_LABELS + VERDICT_LABELS, f"mention label (on {span.text!r})")
        plain = {"start": span.start_char, "end": span.end_char, "label": span.label_}
        plain |= {"entity": True} if (span.start, span.end) in entities else {}
        record["spans"].append(details.get((span.start_char, span.end_char, span.label_), plain))
    return record


def set_unlabelled(doc: Doc, regions: list[list[int]] | bool, attr: str = "factuality") -> None:
    doc.spans[attr].attrs[GOLD_KEY] = srsly.json_dumps(get_gold(doc, attr) | {"unlabelled": regions})


def settle_records(records: list[Record]) -> list[Record]:
    """Whoever marks only entities says nothing of events: not in those records, nor in the ones with no marks beside
    them. Both become wholly `unlabelled`, unless they give that field themselves."""
    eventless = ["unlabelled" not in record and "spans" in record and not marks_events(record) for record in records]
    if not any(record["spans"] for record, silent in zip(records, eventless, strict=True) if silent):
        return records
    return [r | {"unlabelled": True} if silent else r for r, silent in zip(records, eventless, strict=True)]


def settle_docs(docs: Iterable[Doc], attr: str = "factuality") -> list[Doc]:
    """`settle_records` for the Docs of one file, before batches part them."""
    docs = list(docs)
    records = [get_gold(doc, attr) for doc in docs]
    for doc, record, settled in zip(docs, records, settle_records(records), strict=True):
        if settled != record:
            set_unlabelled(doc, True, attr)
    return docs


def marks_events(record: Record) -> bool:
    return any(not span.get("entity") for span in record.get("spans", []))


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
        edges = {edge for token in tokenize(nlp, text) for edge in (token.idx, token.idx + len(token))}
    marked = [*record.get("spans", []), *record.get("sentences", [])]
    return cut_at(nlp.vocab, text, edges | {item[key] for item in marked for key in ("start", "end")})
