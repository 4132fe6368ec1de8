"""From gold records to the tagger's targets. Gold meets the predicted Doc's tokens by character offsets."""

from dataclasses import fields

import numpy as np
from spacy.tokens import Doc

from ..corpora.gold import settle_records, unlabelled_regions
from ..corpora.records import Record, allowed_row, as_set, bounds_of
from ..encoders.ranges import expand
from ..results.labels import ROLES, VERDICT_LABELS
from ..text.layout import get_layout
from .network import TaggerGold


def tagger_gold(docs: list[Doc], records: list[Record]) -> TaggerGold:
    parts, first_token = [], 0
    for doc, record in zip(docs, settle_records(records), strict=True):
        parts.append(_doc_gold(doc, record, first_token))
        first_token += len(doc)
    return TaggerGold(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(TaggerGold)))


def _doc_gold(doc: Doc, record: Record, first_token: int) -> TaggerGold:
    layout = get_layout(doc)
    if layout.text != record["text"]:
        raise ValueError(f"The predicted and the gold Doc must have the same text, unlike {layout.text[:40]!r}.")
    spans = record.get("spans", [])
    mentions = layout.to_tokens(bounds_of(spans))
    triggers = mentions[[not span.get("entity") for span in spans]]

    is_event = np.zeros(len(doc), np.float32)
    is_event[expand(layout.to_tokens(unlabelled_regions(record)))[1]] = np.nan
    inside = expand(triggers)[1]
    is_event[inside] = 1
    continues = np.full(len(doc), np.nan, np.float32)
    continues[inside] = 1
    continues[triggers[:, 0]] = 0

    homes = layout.sentences[layout.sentence_of(mentions[:, 0])]
    is_cue = [np.zeros(0, np.float32)]
    for span, home in zip(spans, homes, strict=True):
        if "cues" in span:
            is_cue.append(np.isin(np.arange(*home), expand(layout.to_tokens(span["cues"]))[1]).astype(np.float32))

    roles = np.full((len(layout.sentences), len(ROLES)), np.nan, np.float32)
    for sentence in record.get("sentences", []):
        if "roles" in sentence:
            first, last = layout.sentence_of(layout.to_tokens(bounds_of([sentence]))[0] - [0, 1])
            roles[first : last + 1] = [role in as_set(sentence["roles"]) for role in ROLES]

    # UDS-IH2 rates from -3 to 3, and its raters seldom use the ends.
    values = np.array([span.get("value", np.nan) for span in spans], np.float32)
    return TaggerGold(
        is_event=is_event,
        continues=continues,
        mentions=mentions + first_token,
        allowed=np.array([allowed_row(span.get("label")) for span in spans], bool).reshape(-1, len(VERDICT_LABELS)),
        certainty=np.clip((values + 1.5) / 3.75, 0, 1),
        main=np.array([bool(span.get("main")) for span in spans], bool),
        homes=homes + first_token,
        cued=np.array(["cues" in span for span in spans], bool),
        is_cue=np.concatenate(is_cue),
        sentences=layout.sentences + first_token,
        roles=roles,
    )
