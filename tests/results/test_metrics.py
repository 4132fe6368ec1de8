import pytest

from spacy_factuality.results.metrics import calibration_error, label_scores


def test_label_scores_on_a_worked_case():
    outcomes = [(["F"], "F"), (["F"], "CF"), (["CF", "U"], "U"), (["CF", "U"], "F"), (["U"], "")]
    scores = label_scores(outcomes, ["F", "CF", "U"], ["F", "CF", "U"])
    assert scores["per_type"]["U"] == pytest.approx({"p": 1, "r": 1 / 2, "f": 2 / 3})
    figures = [scores[key] for key in ("accuracy", "macro_f", "micro_f")]
    assert figures == pytest.approx([2 / 5, (1 / 2 + 0 + 2 / 3) / 3, 4 / 9])
    assert scores["confusion"]["U"] == {"F": 0, "CF": 0, "U": 1, "none": 1}


def test_calibration_error_on_a_worked_case():
    assert calibration_error([1.0, 0.9, 0.55, 0.55], [True, False, True, True]) == pytest.approx((0.9 + 0.9) / 4)
