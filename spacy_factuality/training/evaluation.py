"""Score a pipeline on gold data: labels with the gold mentions given, and all else with the mentions that it finds."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import get_current_ops

from ..claims.gold import claims_of
from ..claims.scorer import score_claims
from ..corpora.gold import get_gold
from ..corpora.records import Record
from ..encoders.bundled import load_model
from ..encoders.sentence_encoder import sentence_encoders
from ..mentions.scorer import has_events_to_find, score_mentions
from ..pipeline.base import FactualityPipe
from ..pipeline.claim_factuality import bundled_reader, reader_of
from ..pipeline.factuality import Factuality, Settings
from ..pipeline.token_factuality import TokenFactuality
from .reader import GOLD_TARGETS, make_example

Figures = dict[str, Any]


def load_pipeline(model: str) -> Language:
    """A bundled or trained pipeline. Of a saved pipeline with a `factuality` component, the one inside that."""
    nlp = load_model(model)
    return next((pipe.inner for _, pipe in nlp.pipeline if isinstance(pipe, Factuality)), nlp)


def annotate_gold(
    nlp: Language, golds: Iterable[Doc], *, given: bool, verdicts: bool = False, attr: str = "factuality"
) -> list[Example]:
    """Run a pipeline on the texts of gold Docs as `factuality` does, with their mentions given or left to be found.

    The pipeline's components keep that component's settings afterwards, so load it anew to train it further.
    """
    split = nlp.config.interpolate().get("corpora", {}).get("dev", {}).get("given_sentences", False)
    examples = [make_example(gold, attr=attr, given_sentences=split) for gold in golds]
    runtime = next((encoder.runtime for encoder in sentence_encoders(nlp)), "onnx")
    settings = Settings(nlp.meta["name"], GOLD_TARGETS if given else None, attr, runtime=runtime)
    component = Factuality(nlp, "factuality", settings, inner=nlp)
    with nlp.select_pipes(disable=[] if verdicts else _levels(nlp)[1]):
        for _ in component.pipe(example.predicted for example in examples):
            pass
    return examples


def evaluate(nlp: Language, golds: Sequence[Doc], *, ask: bool | None = None, attr: str = "factuality") -> Figures:
    """The scorers' figures, without those that the gold or the pipeline gives no ground for.

    A pipeline that was trained with `targets` is never made to find mentions: its verdicts rest on the gold ones.
    Descriptions are scored if the pipeline holds a claim reader or, with `ask`, by the bundled one.
    """
    records = [get_gold(gold, attr) for gold in golds]
    taggers, judges = _levels(nlp)
    components = nlp.config.interpolate()["components"]
    finds = not any(components[name]["targets"] for name in taggers + judges)
    labels = bool(taggers) and any(map(_has_labels, records))
    detection = bool(taggers) and finds and has_events_to_find(records)
    verdicts = bool(judges) and any(map(_has_verdicts, records))
    asks = (reader_of(nlp) is not None if ask is None else ask) and any(map(claims_of, records))
    if not (labels or detection or verdicts or asks):
        raise ValueError(
            f"There is nothing to score with the components {', '.join(nlp.pipe_names) or '(none)'}. token_factuality "
            "needs gold with mentions, and doc_factuality gold with verdicts or linked mentions. "
            "For descriptions, add --ask."
        )

    figures: Figures = {}
    if labels or (verdicts and not finds):
        examples = annotate_gold(nlp, golds, given=True, verdicts=verdicts and not finds, attr=attr)
        figures |= {key: value for key, value in score_mentions(examples, attr=attr).items() if "_found_" not in key}
    if detection or (verdicts and finds):
        examples = annotate_gold(nlp, golds, given=False, verdicts=verdicts, attr=attr)
    if detection:
        figures |= {key: value for key, value in score_mentions(examples, attr=attr).items() if "_found_" in key}
    if verdicts:
        judge: Any = nlp.get_pipe(judges[-1])
        figures |= judge.score(examples)
    if asks:
        reader = reader_of(nlp) or bundled_reader(get_current_ops().name)
        figures |= score_claims((make_example(gold, attr=attr) for gold in golds), ask_many=reader.ask_many, attr=attr)
    return _measured(figures)


def _measured(figures: Figures) -> Figures:
    empty = [level for level in ("mention", "verdict", "ask") if figures.get(f"{level}_accuracy") is None]
    tables = {f"{level}_{table}" for level in empty for table in ("per_type", "confusion")}
    # Pearson's r is NaN, which JSON lacks, where all gold values are the same.
    return {key: value for key, value in figures.items() if value is not None and value == value and key not in tables}


def _levels(nlp: Language) -> tuple[list[str], list[str]]:
    """The names of the components that label mentions, and of those that give verdicts."""
    taggers = [name for name, pipe in nlp.pipeline if isinstance(pipe, TokenFactuality)]
    return taggers, [name for name, pipe in nlp.pipeline if isinstance(pipe, FactualityPipe) and name not in taggers]


def _has_labels(record: Record) -> bool:
    return any(span.get("label") or span.get("cues") or "value" in span for span in record.get("spans", []))


def _has_verdicts(record: Record) -> bool:
    return bool(record.get("linked")) or any(e.get("main") and e.get("verdict") for e in record.get("events", []))
