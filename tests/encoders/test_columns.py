import numpy as np
import pytest

from spacy_factuality.encoders.columns import UNUSED, Columns

COLUMNS = Columns("length", UNUSED, ("role", ["deny", "doubt"]), UNUSED, "bias")
VALUES = {"bias": 1, "role": np.array([[2, 3], [4, 5]]), "length": [6, 7]}


def test_values_stand_in_the_order_of_their_names_and_unused_columns_are_zero():
    assert COLUMNS.names == ["length", UNUSED, "role:deny", "role:doubt", UNUSED, "bias"] and len(COLUMNS) == 6
    stacked = COLUMNS.stack((2,), VALUES)
    assert stacked.dtype == np.float32 and stacked.tolist() == [[6, 0, 2, 4, 0, 1], [7, 0, 3, 5, 0, 1]]


def test_values_broadcast_over_pairs_and_over_nothing():
    columns = Columns("row", "column")
    assert columns.stack((2, 3), {"row": [[1], [2]], "column": [3, 4, 5]})[1, 2].tolist() == [2, 5]
    assert columns.stack((0,), {"row": [], "column": 1}).shape == (0, 2)


@pytest.mark.parametrize(
    ("values", "name"),
    [({"bias": 1, "length": 1}, "role"), (VALUES | {"new": 1}, "new"), (VALUES | {UNUSED: 1}, UNUSED)],
)
def test_missing_or_unknown_feature_is_named(values, name):
    with pytest.raises(ValueError, match=rf"differ in \['{name}'\]"):
        COLUMNS.stack((2,), values)
