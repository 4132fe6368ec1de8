import pytest
import spacy

from spacy_factuality.claims.gold import Claim, claim_gold, claims_of
from spacy_factuality.claims.network import ANSWERS

TEXT = "The mayor resigned on Monday. The mill did not close."


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ({"verdict": "CT-", "evidence": "did not close"}, [Claim("it closed", ["CT-"], [[39, 52]], None)]),
        ({"verdict": "PS+|Uu", "disputed": True}, [Claim("it closed", ["PS+", "Uu"], [], True)]),
        ({"absent": True, "evidence": [[0, 9]]}, [Claim("it closed", [None], [[0, 9]], False)]),
        ({}, []),
        ({"verdict": "CT+", "description": None, "main": True}, []),
    ],
)
def test_a_claim_is_a_described_event_with_an_answer(event, expected):
    assert claims_of({"text": TEXT, "events": [{"description": "it  **closed**"} | event]}) == expected


def test_a_passage_holds_its_gold_evidence_and_the_most_decisive_counts_most(tiny_reader):
    network = spacy.load(tiny_reader).get_pipe("claim_factuality").network
    text = "".join(f"The ferry sank on {day}. " for day in range(50)) + TEXT
    event = {"description": "the mill closed", "verdict": "CT-", "evidence": ["The mill", "The mayor"]}
    gold = claim_gold(network, [{"lang": "en", "text": text, "events": [event]}, {"text": TEXT}])
    (passage,), (shares,) = gold.passages, gold.evidence
    assert passage.sentences[-2:] == [50, 51] and shares[-1] > shares[-2] > 0 and shares[-2:].sum() == pytest.approx(1)
    assert gold.allowed.tolist() == [[answer == "CT-" for answer in ANSWERS]]
