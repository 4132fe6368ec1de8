import json

import pandas
import pytest
from spacy.tokens import Doc

from spacy_factuality import to_rows
from spacy_factuality.reports import to_record

TWO_EVENTS = "The mayor resigned on Monday.\nThe mill did not close."


def test_a_record_quotes_its_text_by_offset_and_survives_json(nlp):
    doc = nlp(TWO_EVENTS)
    record = to_record(doc)
    assert json.loads(json.dumps(record)) == record == to_record(Doc(nlp.vocab).from_bytes(doc.to_bytes()))
    assert [(TWO_EVENTS[m["start"] : m["end"]], m["label"]) for m in record["mentions"]] == [
        ("resigned", "F"),
        ("close", "CF"),
    ]
    assert {"start": 43, "end": 46, "text": "not"} in record["mentions"][1]["cues"]
    assert sum(record["mentions"][1]["scores"].values()) == pytest.approx(1, abs=1e-3)
    assert [event["label"] for event in record["events"]] == ["CT+", "CT-"]


def test_a_record_keeps_unanswered_claims_and_only_the_first_events(nlp):
    doc = nlp(TWO_EVENTS)
    asked = {claim: nlp.get_pipe("factuality").ask(doc, claim) for claim in ("the mill closed", "the bridge collapsed")}
    record = to_record(doc, asked=asked, max_events=1)
    assert len(record["events"]) == 1
    assert record["asked"][0]["verdict"]["label"] == "CT-"
    assert record["asked"][1] == {"claim": "the bridge collapsed", "verdict": None}


def test_rows_make_a_data_frame_in_one_call(nlp):
    events = pandas.DataFrame(to_rows(nlp.pipe(["", TWO_EVENTS])))
    assert events[["doc", "event", "verdict"]].values.tolist() == [[1, 0, "CT+"], [1, 1, "CT-"]]
    assert events.evidence[1] == "The mill did not close."
    mentions = pandas.DataFrame(to_rows(nlp(TWO_EVENTS), per="mention"))
    assert mentions[["event", "text", "label"]].values.tolist() == [[0, "resigned", "F"], [1, "close", "CF"]]
    assert mentions.cues[0] == "" and "not" in mentions.cues[1]


def test_a_doc_that_was_never_annotated_is_not_mistaken_for_one_without_events(nlp):
    with pytest.raises(ValueError, match="no results under 'factuality'"):
        to_rows(nlp.make_doc(TWO_EVENTS))
    with pytest.raises(TypeError, match="Expected a Doc"):
        to_rows([TWO_EVENTS])
