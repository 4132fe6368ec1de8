from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pytest

pyarrow = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")


def test_values_become_plain_data(read):
    kept = {"day": [date(2024, 1, 2), None], "at": [datetime(2024, 1, 2, 9, tzinfo=UTC), None]}
    kept |= {"price": [Decimal("1.50"), None], "tags": [["a"], []]}
    columns = {"ID": [7.0, float("nan")], "text": ["Né.".encode(), b"It fell."], **kept}
    parquet.write_table(pyarrow.table(columns), "a.parquet", row_group_size=1)
    assert read("a.parquet", keep=tuple(kept)) == [
        ("7", "Né.", {"day": "2024-01-02", "at": "2024-01-02T09:00:00+00:00", "price": "1.50", "tags": ["a"]}),
        ("no-id-2", "It fell.", {"day": None, "at": None, "price": None, "tags": []}),
    ]


def test_a_missing_column_or_a_cut_file_is_named(read):
    parquet.write_table(pyarrow.table({"body": ["It fell."]}), "a.parquet")
    assert "no column 'text'. The file has 'body'" in read("a.parquet")[0]
    assert "cut short" in read("a.parquet", Path("a.parquet").read_bytes()[:-9])[0]
