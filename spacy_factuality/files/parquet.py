"""The rows of a Parquet file, with values that JSON can hold."""

import math
from collections.abc import Iterator
from datetime import date, time
from pathlib import Path
from typing import Any

from .articles import MAX_RECORD, TOO_LONG, Fault, Fields, find_name
from .extra import needs_extra
from .lines import Row
from .tables import check_header

_BATCH_ROWS, _BUFFER_BYTES = 64, 2**20


def read_parquet(path: Path, fields: Fields) -> Iterator[Row | Fault]:
    with needs_extra("Parquet"):
        from pyarrow import ArrowException
        from pyarrow.parquet import ParquetFile

    with path.open("rb") as stream:
        try:
            file = ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            names = file.schema_arrow.names
            check_header(names, fields, "The file")
            columns = list({column for name in fields.wanted if (column := find_name(name, names))})
            batches = file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False)
            rows = (batch.slice(index, 1) for batch in batches for index in range(len(batch)))
            for number, row in enumerate(rows, 1):
                place = f"{path}, row {number}"
                yield Fault(place, TOO_LONG) if row.nbytes > 4 * MAX_RECORD else (place, _plain(row.to_pylist()[0]))
        except (ArrowException, OSError) as error:
            raise ValueError(f"This is not Parquet, or it is cut short ({str(error).strip()[:200]}).") from None


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)
