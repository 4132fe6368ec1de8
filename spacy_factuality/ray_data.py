"""A callable for Ray Data's `map_batches`. It needs the extra: pip install "spacy-factuality[ray]"."""

import json
from collections.abc import Iterable
from typing import Any

import spacy

from .batch import annotator
from .files.articles import Article

try:
    import pyarrow
    import ray
except ImportError as error:
    raise ImportError('spacy_factuality.ray_data needs Ray Data: pip install "spacy-factuality[ray]"') from error

#: Typed, so that all files of a dataset have one schema, those without an event or an error too.
_ADDED = pyarrow.schema(
    {
        "factuality": pyarrow.string(),
        "factuality_score": pyarrow.float64(),
        "factuality_record": pyarrow.large_string(),
        "factuality_error": pyarrow.string(),
    }
)


class Annotator:
    """Loads the pipeline once an actor, and adds four columns to each batch.

    factuality, factuality_score: the verdict on the main event, and its score.
    factuality_record: all results, as the JSON that is a line of `annotate`'s output.
    factuality_error: why a row has no results. Such a row is kept, and the others go on.
    """

    def __init__(
        self,
        *,
        model: str = "base",
        lang: str = "en",
        runtime: str = "onnx",
        text_field: str = "text",
        ask: str | Iterable[str] = (),
        max_events: int | None = None,
        reader: str | None = None,
    ) -> None:
        if ray.is_initialized() and ray.get_gpu_ids():
            spacy.prefer_gpu()
        claims = [ask] if isinstance(ask, str) else list(ask)
        config = {"model": model, "runtime": runtime, "reader": reader}
        self.annotator = annotator.Annotator(lang=lang, claims=claims, max_events=max_events, events=True, **config)
        self.annotator.check()
        self.text_field = text_field

    def __call__(self, batch: Any) -> pyarrow.Table:
        table = pyarrow.table(batch)
        if self.text_field not in table.column_names:
            raise ValueError(f"There is no column {self.text_field!r}. Set text_field to one of {table.column_names}.")
        if taken := [name for name in _ADDED.names if name in table.column_names]:
            raise ValueError(f"The input already has the columns {taken}. Drop or rename them first.")
        texts = table[self.text_field].to_pylist()
        done = self.annotator([Article("", "", text) for text in texts if isinstance(text, str)])
        rows = [_row(next(done) if isinstance(text, str) else self._no_text(text)) for text in texts]
        added = pyarrow.Table.from_pylist(rows, _ADDED)
        for field in _ADDED:
            table = table.append_column(field, added[field.name])
        return table

    def _no_text(self, value: Any) -> ValueError:
        found = "nothing" if value is None else type(value).__name__
        return ValueError(f"The column {self.text_field!r} must hold a string, and holds {found} in this row.")


def _row(done: annotator.Annotated | Exception) -> dict[str, Any]:
    if isinstance(done, Exception):
        return {"factuality_error": f"{type(done).__name__}: {done}"}
    main = done.doc._.factuality
    return {
        "factuality": main and main.label,
        "factuality_score": main and main.score,
        "factuality_record": json.dumps(done.record, ensure_ascii=False),
    }
