"""A callable for Ray Data's `map_batches`. It needs the extra: pip install "spacy-factuality[ray]"."""

import json
from collections.abc import Iterable
from typing import Any

import spacy
from spacy.tokens import Doc

from .reports import to_record

try:
    import pyarrow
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
    ) -> None:
        self.nlp = spacy.blank(lang)
        self.component: Any = self.nlp.add_pipe("factuality", config={"model": model, "runtime": runtime})
        self.text_field, self.max_events = text_field, max_events
        self.claims = [ask] if isinstance(ask, str) else list(ask)
        # A wrong model or setting must stop the job here, not become the error of every row.
        self._row(self.nlp("It rained."))

    def __call__(self, batch: Any) -> pyarrow.Table:
        table = pyarrow.table(batch)
        if self.text_field not in table.column_names:
            raise ValueError(f"There is no column {self.text_field!r}. Set text_field to one of {table.column_names}.")
        if taken := [name for name in _ADDED.names if name in table.column_names]:
            raise ValueError(f"The input already has the columns {taken}. Drop or rename them first.")
        # An actor may live for millions of texts. The zone forgets their words, which the vocabulary would keep.
        with self.nlp.memory_zone():
            added = pyarrow.Table.from_pylist(self._rows(table[self.text_field].to_pylist()), _ADDED)
        for field in _ADDED:
            table = table.append_column(field, added[field.name])
        return table

    def _rows(self, texts: list[Any]) -> list[dict[str, Any]]:
        """A batch that fails is halved until the row at fault stands alone."""
        try:
            docs = [self._tokenize(text) for text in texts]
            return [self._row(doc) for doc in self.nlp.pipe(docs)]
        except MemoryError:
            raise  # No fault of the row's.
        except Exception as error:
            if len(texts) == 1:
                return [{"factuality_error": f"{type(error).__name__}: {error}"}]
        middle = len(texts) // 2
        return self._rows(texts[:middle]) + self._rows(texts[middle:])

    def _tokenize(self, text: Any) -> Doc:
        if not isinstance(text, str):
            found = "nothing" if text is None else type(text).__name__
            raise ValueError(f"The column {self.text_field!r} must hold a string, and holds {found} in this row.")
        if len(text) > self.nlp.max_length:
            raise ValueError(f"The text has {len(text):,} characters, and the limit is {self.nlp.max_length:,}.")
        return self.nlp.make_doc(text)

    def _row(self, doc: Doc) -> dict[str, Any]:
        asked = {claim: self.component.ask(doc, claim) for claim in self.claims}
        record = to_record(doc, asked=asked, max_events=self.max_events)
        main = doc._.factuality
        return {
            "factuality": main and main.label,
            "factuality_score": main and main.score,
            "factuality_record": json.dumps(record, ensure_ascii=False),
        }
