import pytest

from spacy_factuality import Verdict
from spacy_factuality.claims.scorer import score_claims
from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.training.reader import make_example


def test_no_answer_is_right_only_for_an_absent_event():
    events = [{"description": name, "verdict": "CT-"} for name in "ab"]
    events += [{"description": name, "absent": True} for name in "cdef"]
    events += [{"description": "unlabelled"}, {"main": True, "verdict": "CT+"}]

    def ask_many(doc, claims):
        return [Verdict(doc, {"scores": [0, 1, 0, 0, 0]}) if claim in "ac" else None for claim in claims]

    scores = score_claims([make_example(record_to_doc({"text": "It fell.", "events": events}))], ask_many=ask_many)
    figures = [scores[f"ask_{key}"] for key in ("accuracy", "absent_recall", "overall_accuracy")]
    assert figures == pytest.approx([1 / 2, 3 / 4, 4 / 6])
