"""The component that reads a claim against a text. It adds nothing to a Doc: it is there to be asked, and trained."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Model, Optimizer, use_ops

from ..claims.answers import answer, plain_claim
from ..claims.architecture import DEFAULT_READER, go_on_from
from ..claims.fitting import fit_finder
from ..claims.gold import claim_gold, claims_of
from ..claims.indexed_text import IndexedText
from ..corpora.gold import get_gold
from ..encoders.bundled import READER, TRAINED, load_bundle, load_model
from ..encoders.locks import lock_of
from ..encoders.wrapping import built, read_weights, write_weights
from ..results.labels import VERDICT_LABELS
from ..results.stored import get_results
from ..results.verdict import Verdict
from ..text.copies import check_doc
from ..text.layout import text_of


@Language.factory(
    "claim_factuality",
    default_config={
        "model": DEFAULT_READER,
        "attr": "factuality",
        "scorer": {"@scorers": "spacy-factuality.claim_scorer.v1"},
    },
    default_score_weights={"ask_overall_accuracy": 0.5, "ask_macro_f": 0.5, "ask_absent_recall": 0.0},
)
def make_claim_factuality(
    nlp: Language, name: str, model: Model, attr: str, scorer: Callable | None
) -> "ClaimFactuality":
    return ClaimFactuality(nlp, model, name, attr=attr, scorer=scorer)


class ClaimFactuality(TrainablePipe):
    def __init__(self, nlp: Language, model: Model, name: str, *, attr: str, scorer: Callable | None) -> None:
        self.vocab, self.model, self.name, self.scorer = nlp.vocab, model, name, scorer
        self.cfg: dict[str, Any] = {}
        self.attr = attr
        #: The text that was asked about last, with its language.
        self._last: tuple[tuple[str, str], IndexedText] | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return VERDICT_LABELS

    @property
    def network(self) -> Any:
        return built(self.model, self.name)

    def predict(self, docs: list[Doc]) -> None:
        return None

    def set_annotations(self, docs: list[Doc], scores: None) -> None:
        return None

    def ask_many(self, doc: Doc, claims: Iterable[str], attr: str | None = None) -> list[Verdict | None]:
        """For each claim, its verdict, or None where the text is silent on it. A verdict's mentions come from the
        Doc's own results under `attr`."""
        check_doc(doc)
        if isinstance(claims, str):
            raise TypeError("Expected a list of claims, not one string. For one claim, use `ask`.")
        plain = [plain_claim(claim, doc.lang_) for claim in claims]
        if not plain:
            return []
        indexed, results = self._indexed(text_of(doc), doc.lang_), get_results(doc, attr or self.attr)
        answers = {claim: answer(self.network, indexed, claim, results) for claim in dict.fromkeys(plain)}
        return [Verdict(doc, event) if (event := answers[claim]) else None for claim in plain]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start: str | None = None,
        teacher: dict[str, str] | None = None,
    ) -> None:
        """`start` is "bundled", or the folder of a trained pipeline, whose reader this one goes on from. Without it,
        the finder is fitted on the examples here, with `teacher`. Training then leaves the finder as it is."""
        validate_get_examples(get_examples, "ClaimFactuality.initialize")
        records = [get_gold(example.reference, self.attr) for example in get_examples()]
        if not any(map(claims_of, records)):
            raise ValueError('The claim reader learns from "events" with a "description", and the gold has none.')
        self._last = None
        self.model.initialize()
        if start is None:
            fit_finder(self.network, records, teacher)
            return
        source = bundled_reader(self.model.ops.name) if start == "bundled" else reader_of(load_model(start))
        if source is None or not go_on_from(self.model, source.model):
            raise ValueError(f"{start!r} holds no claim reader with this one's pretrained model, rank and layers.")

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "ClaimFactuality.update")
        gold = claim_gold(self.network, (get_gold(example.reference, self.attr) for example in examples))
        for part in gold.parts():
            loss, backprop = self.model.begin_update(part)
            backprop(self.model.ops.xp.ones_like(loss))
            losses[self.name] += float(loss.sum())
        if sgd is not None and gold.passages:
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return self.scorer(examples, attr=self.attr, ask_many=self.ask_many) if self.scorer else {}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_weights(self.model, Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ClaimFactuality":
        self._last = None
        read_weights(self.model, Path(path))
        return self

    def from_bytes(self, *arguments: Any, **settings: Any) -> "ClaimFactuality":
        self._last = None
        return super().from_bytes(*arguments, **settings)

    def _indexed(self, text: str, lang: str) -> IndexedText:
        key = text, lang
        with lock_of(self):
            if self._last is None or self._last[0] != key:
                self._last = key, IndexedText(*key, self.network.lexicon)
            return self._last[1]


def reader_of(nlp: Language) -> ClaimFactuality | None:
    return next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, ClaimFactuality)), None)


@contextmanager
def holding_reader(nlp: Language, holder: Language | None) -> Iterator[None]:
    """For a while, a pipeline has the claim reader of `holder`, or none."""
    if holder is nlp:
        yield
        return
    shelf, own, lent = Language(nlp.vocab), reader_of(nlp), holder and reader_of(holder)
    config, names = nlp.config.copy(), nlp.component_names
    if own:
        shelf.add_pipe(own.name, source=nlp)
        nlp.remove_pipe(own.name)
    if lent:
        nlp.add_pipe(lent.name, source=holder)
    try:
        yield
    finally:
        if lent:
            nlp.remove_pipe(lent.name)
        if own:
            nlp.add_pipe(own.name, source=shelf, before=dict(pairwise(names)).get(own.name))
        nlp.config = config


def bundled_reader(ops: str) -> ClaimFactuality:
    """One for the whole process, on the device of thinc's `ops`."""
    return cast(ClaimFactuality, reader_of(bundled_reader_pipeline(ops)))


def bundled_reader_pipeline(ops: str) -> Language:
    with lock_of(ClaimFactuality):
        return _load_reader(ops)


@cache
def _load_reader(ops: str) -> Language:
    with use_ops(ops):
        return load_bundle(TRAINED / READER)
