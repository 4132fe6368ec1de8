"""What a run is asked for, and what it makes of one article."""

from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Job:
    """`format` is an output format, or "view". `width` and `colours` are those of the terminal that shows a view."""

    model: str
    lang: str
    claims: tuple[str, ...]
    keep: tuple[str, ...]
    max_events: int | None
    format: str
    ask_field: str | None = None
    reader: str | None = None
    width: int = 80
    colours: str | None = None

    @property
    def options(self) -> dict[str, Any]:
        """What a record says of how it was made."""
        given = {"reader": self.reader or "default"} if self.claims or self.ask_field else {}
        given |= {"ask_field": self.ask_field} if self.ask_field else {}
        return {"model": self.model, "lang": self.lang, "max_events": self.max_events} | given

    @property
    def needs_events(self) -> bool:
        """A table of claims alone shows nothing that the model finds."""
        return not (self.format == "csv" and self.max_events == 0 and (self.claims or self.ask_field))


class Result(NamedTuple):
    """An article's record, and its part of the output in the job's format."""

    record: dict[str, Any]
    part: str
