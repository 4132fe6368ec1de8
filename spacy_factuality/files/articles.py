"""An article to annotate, made from the named values of a record."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Fault(NamedTuple):
    """A bad record, which takes the place of its article in a stream."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass(frozen=True)
class Article:
    """`doc` is a DocBin of one Doc, where the input came with tokens and annotation of its own."""

    place: str
    id: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)
    doc: bytes | None = None


@dataclass(frozen=True)
class Fields:
    """The columns or keys to read. Without `id`, one called "id" serves if it is there."""

    text: str = "text"
    id: str | None = None
    keep: tuple[str, ...] = ()

    @property
    def required(self) -> list[str]:
        return [self.text, *([self.id] if self.id else []), *self.keep]


def plain_name(name: str) -> str:
    """A field's name without letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\ufeff-]+", "", name).casefold()


def find_name(wanted: str, names: Iterable[str]) -> str | None:
    """The one of `names` that the user means."""
    alike = [name for name in names if plain_name(name) == plain_name(wanted)]
    matches = [name for name in alike if name == wanted] or alike
    if len(matches) > 1:
        raise ValueError(f"{len(matches)} fields are called {wanted!r}. Rename all but one.")
    return matches[0] if matches else None


def listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in list(names)[:20]) or "none"


def make_article(place: str, values: dict[str, Any], fields: Fields, default_id: str) -> Article:
    def value(wanted: str) -> Any:
        name = find_name(wanted, values)
        return None if name is None else values[name]

    for wanted, option in ((fields.text, "--text-field"), (fields.id, "--id-field")):
        if wanted and find_name(wanted, values) is None:
            raise ValueError(f"There is no field {wanted!r}, only {listed(values)}. Name one with {option}.")
    text, given_id = value(fields.text), value(fields.id or "id")
    if text is not None and not isinstance(text, str):
        raise ValueError(f"The field {fields.text!r} must be a string, not {str(text)[:40]}.")
    if text is None or not text.strip():
        raise ValueError("The text is empty.")
    article = Article(
        place, default_id if given_id in (None, "") else str(given_id), text, {key: value(key) for key in fields.keep}
    )
    try:
        json.dumps([article.id, text, article.fields], ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        # Bytes that would not decode were read as lone surrogates, so that they spoil only their own record.
        before = error.object[max(error.start - 20, 0) : error.start]
        raise ValueError(
            f"The character after {before!r} is not valid in this encoding. Name the right one, as in "
            "--encoding cp1252, or save the file as UTF-8."
        ) from None
    except TypeError as error:
        raise ValueError(f"A kept field is not plain data: {error}. Leave it out of --keep.") from None
    return article
