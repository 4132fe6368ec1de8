"""The ready-trained component. It holds an ordinary pipeline, runs that on a copy of each Doc, and brings back the
results, so that the host's tensors, transformer data and sentences stay as they are."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import spacy
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import load_model_from_config, raise_error
from thinc.api import Config, get_current_ops, use_ops

from ..encoders.bundled import BUNDLED, BUNDLED_AS, check_model, load_model
from ..encoders.locks import lock_of
from ..encoders.sentence_encoder import sentence_encoders
from ..encoders.transformer import RUNTIMES
from ..migrations import PIPELINE
from ..results.stored import annotate, get_results, on_users_text
from ..results.verdict import Verdict
from ..text.copies import check_doc, make_doc, plain_copy, sentences_of
from ..text.layout import GIVEN_TARGETS
from ..text.readable import check_language, check_readable
from ..text.targets import give_targets, given_offsets
from .base import FactualityPipe, reserve_attr
from .claim_factuality import ClaimFactuality, bundled_reader_pipeline, holding_reader, reader_of
from .doc_factuality import DocFactuality
from .token_factuality import TokenFactuality

#: Sentences are sorted by length across about this many tokens, which also bounds the memory of a stream.
_BATCH_TOKENS = 12_000


@Language.factory(
    "factuality",
    assigns=["doc.spans", "token._.factuality", "span._.factuality", "doc._.factuality", "doc._.factuality_events"],
    default_config={
        "model": "base",
        "targets": None,
        "attr": "factuality",
        "cues": True,
        "runtime": "onnx",
        "reader": None,
        "save_reader": None,
    },
    default_score_weights={"mention_macro_f": 0.5, "verdict_macro_f": 0.5},
)
def make_factuality(
    nlp: Language,
    name: str,
    model: str,
    targets: str | None,
    attr: str,
    cues: bool,
    runtime: str,
    reader: str | None,
    save_reader: bool | None,
) -> "Factuality":
    return Factuality(nlp, name, Settings(model, targets, attr, cues, runtime, reader, save_reader))


@dataclass(frozen=True)
class Settings:
    """The component's config, as docs/api.md describes it."""

    model: str
    targets: str | None = None
    attr: str = "factuality"
    cues: bool = True
    runtime: str = "onnx"
    reader: str | None = None
    save_reader: bool | None = None


class Factuality(Pipe):
    def __init__(self, nlp: Language, name: str, settings: Settings, inner: Language | None = None) -> None:
        if settings.runtime not in RUNTIMES:
            raise ValueError(f"Unknown runtime {settings.runtime!r}. Use one of {', '.join(RUNTIMES)}.")
        reserve_attr(settings.attr, settings.targets)
        self.nlp, self.name, self.settings, self.attr = nlp, name, settings, settings.attr
        self._ops = get_current_ops().name  # They are per thread, and first use may come in another.
        # Loaded at first use: `spacy.load` runs this factory too, and then brings its own weights.
        self._inner: Language | None = None if inner is None else self._adopt(inner)
        self._own_reader: Language | None = None
        self._saved_reader = False
        self._checks_language = inner is None  # `evaluate` brings its own pipeline, and measures it on any text.
        if nlp.default_error_handler is not raise_error:
            self._check_settings()

    @property
    def inner(self) -> Language:
        with lock_of(self):
            if self._inner is None:
                with use_ops(self._ops):
                    return self._adopt(load_model(self.settings.model))
            return self._inner

    @property
    def reader(self) -> ClaimFactuality:
        return cast(ClaimFactuality, reader_of(self._holder_of_reader() or bundled_reader_pipeline(self._ops)))

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([self._checked(doc)])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        self._check_settings()
        self._own()  # A model that will not load is no fault of a text's, so that must not go to the error handler.
        for docs in _batches(self._readable(stream), batch_size):
            try:
                self._annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def set_error_handler(self, error_handler: Callable) -> None:
        """spaCy gives a handler all errors of a call or a worker, so one that ignores them would hide a wrong model."""
        if error_handler is not raise_error:
            self._check_settings()
        super().set_error_handler(error_handler)

    def ask(self, doc: Doc, event: str | Span | Iterable[Span]) -> Verdict | None:
        """The verdict on a claim, or on the event that some spans of `doc` mention. None where the text is silent on
        the claim. The Doc needs no results of its own, and is left unchanged."""
        if isinstance(event, str):
            return self.ask_many(doc, [event])[0]
        self._checked(doc)
        for component in self._own():
            if isinstance(component, DocFactuality):
                return component.ask(doc, event)
        raise ValueError(
            f"The model {self.settings.model!r} gives no verdicts. Train it with a doc_factuality component."
        )

    def ask_many(self, doc: Doc, claims: Iterable[str]) -> list[Verdict | None]:
        check_doc(doc)
        claims = claims if isinstance(claims, str) else list(claims)
        return self.reader.ask_many(doc, claims, self.attr) if claims != [] else []

    def check(self, doc: Doc, summary: str | Doc) -> list[tuple[Span, Verdict | None]]:
        """Each sentence of a summary, with what `doc` says of it."""
        sentences = sentences_of(make_doc(self.nlp, summary) if isinstance(summary, str) else summary, self.nlp)
        return list(zip(sentences, self.ask_many(doc, [sentence.text for sentence in sentences]), strict=True))

    def export(self, path: str | Path) -> None:
        """Write the inner pipeline, which `source=` and `model=` accept."""
        with self._as_saved() as inner:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            inner.to_disk(path)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        # The host's own components may be scored on data that has none of our gold.
        examples = [example for example in examples if self.attr in example.reference.spans]
        scoring: list[Any] = self._own()
        if self._holder_of_reader():
            self.reader.attr = self.attr
            scoring.append(self.reader)
        return {key: value for component in scoring for key, value in component.score(examples).items()}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.export(Path(path) / "pipeline")
        srsly.write_json(Path(path) / "format.json", self._format())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Factuality":
        saved = PIPELINE.upgraded(srsly.read_json(Path(path) / "format.json"))
        self._restore(spacy.load(Path(path) / "pipeline"), saved)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with self._as_saved() as inner:
            saved = self._format() | {"config": inner.config.to_str(), "data": inner.to_bytes()}
        return srsly.msgpack_dumps(saved)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Factuality":
        saved = PIPELINE.upgraded(srsly.msgpack_loads(data))
        inner = load_model_from_config(Config().from_str(saved["config"], interpolate=False))
        self._restore(inner.from_bytes(saved["data"]), saved)
        return self

    def _format(self) -> dict[str, Any]:
        return {"version": PIPELINE.version, "reader": self.settings.reader}

    def _restore(self, inner: Language, saved: dict[str, Any]) -> None:
        """A saved reader stands for the setting that it was saved under, and gives way to another."""
        self._saved_reader = reader_of(self._adopt(inner)) is not None and saved.get("reader") == self.settings.reader

    def _adopt(self, inner: Language) -> Language:
        """Run a pipeline under this component's settings. Its config, which `export` writes, keeps its own."""
        own = [component for _, component in inner.pipeline if isinstance(component, FactualityPipe)]
        if not own:
            raise ValueError(
                f"The pipeline {self.settings.model!r} has no token_factuality or doc_factuality component. "
                'Set model to "base", "small" or a pipeline that was trained with them.'
            )
        for component in own:
            component.attr, component.targets = self.attr, GIVEN_TARGETS if self.settings.targets else None
            if isinstance(component, TokenFactuality):
                component.cues, component.lists_spans = self.settings.cues, False
        for encoder in sentence_encoders(inner):
            encoder.runtime = self.settings.runtime
        self._inner = inner
        return inner

    def _own(self) -> list[FactualityPipe]:
        return [component for _, component in self.inner.pipeline if isinstance(component, FactualityPipe)]

    def _holder_of_reader(self) -> Language | None:
        """The pipeline with this component's claim reader, unless that is the bundled one."""
        with lock_of(self):
            is_bundled = self._inner is None and self.settings.model in BUNDLED  # No need to load it to know.
            if self._saved_reader or (self.settings.reader is None and not is_bundled and reader_of(self.inner)):
                return self.inner
            if self.settings.reader is not None and self._own_reader is None:
                with use_ops(self._ops):
                    holder = load_model(self.settings.reader)
                if reader_of(holder) is None:
                    raise ValueError(f"The pipeline {self.settings.reader!r} has no claim_factuality component.")
                self._own_reader = holder
            return self._own_reader

    @contextmanager
    def _as_saved(self) -> Iterator[Language]:
        """The inner pipeline, with the claim reader or without. By default a user's own reader is saved too."""
        with lock_of(self):
            holder, wanted = self._holder_of_reader(), self.settings.save_reader
            if wanted is None:
                wanted = holder is not None or self.settings.model == "base"
            with holding_reader(self.inner, (holder or bundled_reader_pipeline(self._ops)) if wanted else None):
                yield self.inner

    def _check_settings(self) -> None:
        check_language(self.settings.model, self.nlp.lang or "xx")
        if self._inner is None:
            check_model(self.settings.model)

    def _checked(self, doc: Doc) -> Doc:
        check_doc(doc)
        model = self.settings.model if self.settings.model in BUNDLED else self.inner.meta.get(BUNDLED_AS, "")
        if self._checks_language:
            check_language(model, doc.lang_)
            check_readable(model, doc)
        return doc

    def _readable(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        """A text that is refused goes to the error handler alone."""
        for doc in docs:
            try:
                given_offsets(self._checked(doc), self.settings.targets)
            except ValueError as error:
                self.get_error_handler()(self.name, self, [doc], error)
            else:
                yield doc

    def _annotate(self, docs: list[Doc]) -> None:
        copies = []
        for doc in docs:
            offsets = given_offsets(doc, self.settings.targets)
            copies.append(plain_copy(doc, self.nlp, self.inner.vocab, offsets))
            if self.settings.targets:
                give_targets(copies[-1], offsets)
        read = self.inner.pipe([copy.doc for copy in copies], batch_size=len(docs))
        for doc, copy, done in zip(docs, copies, read, strict=True):
            annotate(doc, self.attr, on_users_text(get_results(done, self.attr), copy.plain))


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
