"""The ready-trained component. It holds an ordinary pipeline, runs that on a copy of each Doc, and brings back the
results, so that the host's tensors, transformer data and sentences stay as they are."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import load_model_from_config
from thinc.api import Config

from ..locks import lock_of
from ..models.sentence_encoder import sentence_encoders
from ..nn.transformer import RUNTIMES
from ..stored import get_results
from ..text.layout import GIVEN_TARGETS
from ..verdict import Verdict
from .base import FactualityPipe, bare_copy, claim_attr, target_bounds
from .bundled import load_model
from .doc_factuality import DocFactuality
from .token_factuality import TokenFactuality, annotate

PIPELINE_VERSION = 1
MAX_CHARACTERS = 1_000_000
#: Sentences are sorted by length across about this many tokens, which also bounds the memory of a stream.
_BATCH_TOKENS = 12_000


@Language.factory(
    "factuality",
    assigns=["doc.spans", "token._.factuality", "span._.factuality", "doc._.factuality", "doc._.factuality_events"],
    default_config={"model": "base", "targets": None, "attr": "factuality", "cues": True, "runtime": "onnx"},
    default_score_weights={"mention_macro_f": 0.5, "verdict_macro_f": 0.5},
)
def make_factuality(
    nlp: Language, name: str, model: str, targets: str | None, attr: str, cues: bool, runtime: str
) -> "Factuality":
    return Factuality(nlp, name, model=model, targets=targets, attr=attr, cues=cues, runtime=runtime)


class Factuality(Pipe):
    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        model: str,
        targets: str | None,
        attr: str,
        cues: bool,
        runtime: str,
        inner: Language | None = None,
    ) -> None:
        if runtime not in RUNTIMES:
            raise ValueError(f"Unknown runtime {runtime!r}. Use one of {', '.join(RUNTIMES)}.")
        claim_attr(attr, targets)
        self.nlp, self.name, self.model_name = nlp, name, model
        self.targets, self.attr, self.cues, self.runtime = targets, attr, cues, runtime
        # Loaded at first use: `spacy.load` runs this factory too, and then brings its own weights.
        self._inner: Language | None = None if inner is None else self._adopt(inner)

    @property
    def inner(self) -> Language:
        with lock_of(self):
            return self._adopt(load_model(self.model_name)) if self._inner is None else self._inner

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self._annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def ask(self, doc: Doc, event: str | Span | Iterable[Span]) -> Verdict | None:
        """The verdict on an event, given as a description or as the spans of `doc` that mention it. None where the
        text is not about the described event. The Doc needs no results of its own, and is left unchanged."""
        _check_length(doc)
        for component in self._own():
            if isinstance(component, DocFactuality):
                return component.ask(doc, self.nlp.make_doc(event) if isinstance(event, str) else event)
        raise ValueError(f"The model {self.model_name!r} gives no verdicts. Train it with a doc_factuality component.")

    def export(self, path: str | Path) -> None:
        """Write the inner pipeline, which `source=` and `model=` accept."""
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        self.inner.to_disk(path)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        # The host's own components may be scored on data that has none of our gold.
        examples = [example for example in examples if self.attr in example.reference.spans]
        return {key: value for component in self._own() for key, value in component.score(examples).items()}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.export(Path(path) / "pipeline")
        srsly.write_json(Path(path) / "format.json", {"version": PIPELINE_VERSION})

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Factuality":
        _check_version(srsly.read_json(Path(path) / "format.json"))
        self._adopt(spacy.load(Path(path) / "pipeline"))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        inner = self.inner
        return srsly.msgpack_dumps(
            {"version": PIPELINE_VERSION, "config": inner.config.to_str(), "data": inner.to_bytes()}
        )

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Factuality":
        saved = srsly.msgpack_loads(data)
        _check_version(saved)
        self._adopt(
            load_model_from_config(Config().from_str(saved["config"], interpolate=False)).from_bytes(saved["data"])
        )
        return self

    def _adopt(self, inner: Language) -> Language:
        """Run a pipeline under this component's settings. Its config, which `export` writes, keeps its own."""
        own = [component for _, component in inner.pipeline if isinstance(component, FactualityPipe)]
        if not own:
            raise ValueError(
                f"The pipeline {self.model_name!r} has no token_factuality or doc_factuality component. Set model to "
                '"base", "small" or a pipeline that was trained with them.'
            )
        for component in own:
            component.attr, component.targets = self.attr, GIVEN_TARGETS if self.targets else None
            if isinstance(component, TokenFactuality):
                component.cues, component.lists_spans = self.cues, False
        for encoder in sentence_encoders(inner):
            encoder.runtime = self.runtime
        self._inner = inner
        return inner

    def _own(self) -> list[FactualityPipe]:
        return [component for _, component in self.inner.pipeline if isinstance(component, FactualityPipe)]

    def _annotate(self, docs: list[Doc]) -> None:
        for doc in docs:
            _check_length(doc)
        copies = [bare_copy(doc, self.inner.vocab) for doc in docs]
        if self.targets:
            for doc, copy in zip(docs, copies, strict=True):
                copy.spans[GIVEN_TARGETS] = [
                    copy[start:end] for start, end in target_bounds(doc, self.targets).tolist()
                ]
        for doc, copy in zip(docs, self.inner.pipe(copies, batch_size=len(docs)), strict=True):
            annotate(doc, self.attr, get_results(copy, self.attr))


def _batches(stream: Iterable[Doc], most: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in stream:
        batch.append(doc)
        tokens += len(doc)
        if tokens >= _BATCH_TOKENS or len(batch) >= most:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


def _check_length(doc: Doc) -> None:
    length = doc[-1].idx + len(doc[-1]) if len(doc) else 0
    if length > MAX_CHARACTERS:
        raise ValueError(f"The text has {length:,} characters, and the limit is {MAX_CHARACTERS:,}. Split it.")


def _check_version(saved: dict[str, Any]) -> None:
    if saved["version"] != PIPELINE_VERSION:
        raise ValueError(
            f"The saved component has format version {saved['version']}, and this release reads version "
            f"{PIPELINE_VERSION}. Upgrade spacy_factuality."
        )
