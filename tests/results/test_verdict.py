import json
import pickle

import pytest

from spacy_factuality import Verdict

DENIED = "Posts claimed the bridge collapsed. The mayor said the bridge did not collapse."


@pytest.fixture
def verdict(nlp):
    return nlp(DENIED)._.factuality


def test_verdict_is_a_string_equal_to_its_label(verdict):
    assert isinstance(verdict, Verdict) and type(verdict.label) is str
    assert verdict == verdict.label == str(verdict) == f"{verdict}" == "CT-"
    assert {"CT-": 1}[verdict] and json.dumps(verdict) == '"CT-"'
    assert repr(verdict) == f"Verdict('CT-', score={verdict.score:.2f}, description={verdict.description.text!r})"


@pytest.mark.parametrize(
    ("text", "label", "fact"),
    [
        ("The mayor resigned on Monday. The mill did not close.", "CT+", "F"),
        (DENIED, "CT-", "CF"),
        ("The mill may close in spring.", "PS+", "U"),
        ("The mayor will not resign.", "PS-", "U"),
        ("Read more here\nDid the ferry sink?", "Uu", "U"),
    ],
)
def test_label_has_its_fact_and_the_highest_score(nlp, text, label, fact):
    verdict = nlp(text)._.factuality
    assert (verdict, verdict.fact) == (label, fact)
    assert verdict.score == verdict.scores[label] == max(verdict.scores.values())


def test_mentions_keep_their_own_labels(verdict):
    assert [(span.text, span.label_) for span in verdict.mentions] == [("collapsed", "U"), ("collapse", "CF")]
    assert "bridge" in verdict.description.text and "collapse" in verdict.description.text


def test_evidence_is_sentences_with_the_heaviest_first(verdict):
    weights = [weight for _, weight in verdict.evidence]
    assert weights == sorted(weights, reverse=True) and 0 < sum(weights) < 1.001
    assert {item.sentence.text for item in verdict.evidence} <= set(DENIED.replace(". ", ".|").split("|"))


def test_event_is_disputed_only_if_both_reported_and_denied(nlp, verdict):
    assert verdict.disputed
    assert not any(e.disputed for e in nlp("The mayor resigned on Monday. The mill did not close.")._.factuality_events)


def test_to_dict_is_plain_data_with_offsets(verdict):
    data = verdict.to_dict()
    assert json.loads(json.dumps(data)) == data
    assert (data["label"], data["fact"], data["score"]) == ("CT-", "CF", verdict.score)
    assert data["mentions"][1] == {"start": 70, "end": 78, "text": "collapse", "label": "CF"}


def test_verdict_survives_pickling(verdict):
    assert pickle.loads(pickle.dumps(verdict)).to_dict() == verdict.to_dict()


def test_events_are_distinct_with_the_main_one_first(nlp):
    doc = nlp(DENIED)
    named = [[span.text for span in event.mentions] for event in doc._.factuality_events]
    assert named == [["collapsed", "collapse"], ["claimed"], ["said"]]
    assert doc._.factuality_events[0].to_dict() == doc._.factuality.to_dict()
