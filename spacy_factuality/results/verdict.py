"""The verdict on one event."""

from typing import Any, NamedTuple, Self

from spacy.tokens import Doc, Span

from .labels import FACT_OF, VERDICT_LABELS
from .stored import StoredVerdict, best, to_span


class Evidence(NamedTuple):
    sentence: Span
    weight: float


class Verdict(str):
    """What a whole text conveys about one event. It is a string equal to its label."""

    _doc: Doc
    _event: StoredVerdict

    def __new__(cls, doc: Doc, event: StoredVerdict) -> Self:
        verdict = super().__new__(cls, best(dict(zip(VERDICT_LABELS, event["scores"], strict=True))))
        verdict._doc, verdict._event = doc, event
        return verdict

    @property
    def label(self) -> str:
        """CT+, CT-, PS+, PS- or Uu."""
        return str.__str__(self)

    @property
    def fact(self) -> str:
        """F, CF or U."""
        return FACT_OF[self]

    @property
    def scores(self) -> dict[str, float]:
        return dict(zip(VERDICT_LABELS, self._event["scores"], strict=True))

    @property
    def score(self) -> float:
        return self.scores[self]

    @property
    def mentions(self) -> list[Span]:
        """The event's mentions, in order, each with its own label."""
        return [to_span(self._doc, mention, mention[2]) for mention in self._event["mentions"]]

    @property
    def description(self) -> Span:
        """A clause of the text that names the event."""
        return to_span(self._doc, self._event["description"])

    @property
    def disputed(self) -> bool:
        """Whether the text both denies the event and reports it."""
        return bool(self._event["disputed"])

    @property
    def evidence(self) -> list[Evidence]:
        """The sentences behind the verdict, each with its weight, the heaviest first."""
        return [Evidence(to_span(self._doc, item), item[2]) for item in self._event["evidence"]]

    def to_dict(self) -> dict[str, Any]:
        """Plain data, with character offsets."""
        return {
            "label": self.label,
            "fact": self.fact,
            "score": self.score,
            "scores": self.scores,
            "disputed": self.disputed,
            "description": span_to_dict(self.description),
            "mentions": [span_to_dict(span) | {"label": span.label_} for span in self.mentions],
            "evidence": [span_to_dict(sentence) | {"weight": weight} for sentence, weight in self.evidence],
        }

    def __repr__(self) -> str:
        return f"Verdict({self.label!r}, score={self.score:.2f}, description={self.description.text!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Verdict, (self._doc, self._event)


def span_to_dict(span: Span) -> dict[str, Any]:
    return {"start": span.start_char, "end": span.end_char, "text": span.text}
