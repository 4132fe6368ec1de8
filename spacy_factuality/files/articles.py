"""An article to annotate, made from the named values of a record."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

#: The most characters of a text, which is spaCy's limit, and of a whole record as it stands in its file.
MAX_TEXT, MAX_RECORD = 1_000_000, 10_000_000
TOO_LONG = f"The record has over {MAX_RECORD:,} characters, and the limit for a text is {MAX_TEXT:,}. Split it."


class Fault(NamedTuple):
    """A bad record, which takes the place of its article in a stream."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass(frozen=True)
class Article:
    """`doc` is a DocBin of one Doc, where the input came with tokens and annotation of its own.

    `summary` is the record's own claims, from the field that `Fields.ask` names.
    """

    place: str
    id: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)
    doc: bytes | None = None
    summary: str | None = None


@dataclass(frozen=True)
class Fields:
    """The columns or keys to read. Without `id`, one called "id" serves if it is there."""

    text: str = "text"
    id: str | None = None
    keep: tuple[str, ...] = ()
    ask: str | None = None

    @property
    def required(self) -> list[str]:
        return [self.text, *filter(None, [self.id, self.ask]), *self.keep]

    @property
    def wanted(self) -> list[str]:
        return [*self.required, self.id or "id"]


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


def value_of(wanted: str, values: dict[str, Any]) -> Any:
    name = find_name(wanted, values)
    return None if name is None else values[name]


def as_cell(value: Any) -> str:
    """A value as a CSV file would hold it. A whole number loses the ".0" that pandas and spreadsheets give it."""
    if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        value = int(value)
    return "" if value is None else str(value)


def make_article(place: str, values: dict[str, Any], fields: Fields, default_id: str) -> Article:
    for wanted, option in ((fields.text, "--text-field"), (fields.id, "--id-field"), (fields.ask, "--ask-field")):
        if wanted and find_name(wanted, values) is None:
            lists = [name for name, value in values.items() if _is_list_of(dict, value) and value]
            nested = f" If the articles are in {lists[0][:40]!r}, save that list alone." if lists else ""
            raise ValueError(f"There is no field {wanted!r}, only {listed(values)}. Name one with {option}.{nested}")
    text, given_id = value_of(fields.text, values), as_cell(value_of(fields.id or "id", values))
    if text is not None and not isinstance(text, str):
        remedy = ' From pandas, save with orient="records".' if isinstance(text, dict) else ""
        raise ValueError(f"The field {fields.text!r} must be a string, not {str(text)[:40]}.{remedy}")
    if not text or text.isspace():
        raise ValueError("The text is empty.")
    kept = {key: value_of(key, values) for key in fields.keep}
    summary = _summary(fields.ask, value_of(fields.ask, values)) if fields.ask else None
    return Article(place, given_id if given_id.strip() else default_id, text, kept, summary=summary)


def check_article(article: Article, *, escapes: bool = False) -> Article:
    """Refuse what cannot be annotated or written. `escapes`: the article is from JSON, which can spell a surrogate."""
    for name, text in (("text", "" if article.doc else article.text), ("cell of --ask-field", article.summary or "")):
        if len(text) > MAX_TEXT:
            raise ValueError(f"The {name} has {len(text):,} characters, and the limit is {MAX_TEXT:,}. Split it.")
    try:
        for value in (article.id, article.text, article.summary, article.fields):
            json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        before, character = error.object[max(error.start - 20, 1) : error.start], error.object[error.start]
        lone = f"the lone surrogate \\u{ord(character):x}, half of a character such as an emoji. Delete it."
        if not "\udc80" <= character <= "\udcff":
            raise ValueError(f"After {before!r} stands {lone}") from None
        # Bytes that would not decode were read as these surrogates, so that they spoil only their own record.
        raise ValueError(
            f"The character after {before!r} is not valid in this encoding. Name the right one, as in "
            "--encoding cp1252, or save the file as UTF-8." + (f" Or it is {lone}" if escapes else "")
        ) from None
    except TypeError as error:
        raise ValueError(f"A kept field is not plain data: {error}. Leave it out of --keep.") from None
    return article


def _summary(name: str, value: Any) -> str | None:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):  # A table's cell may hold a list as JSON.
            value = parsed if _is_list_of(str, parsed := json.loads(value)) else value
    if _is_list_of(str, value):
        value = "\n\n".join(value)  # One line break could be taken for a wrapped line.
    if isinstance(value, list | tuple | dict):
        raise ValueError(f"The field {name!r} must be a string or a list of strings, not {str(value)[:40]}.")
    text = as_cell(value)
    return text if text.strip() else None


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, kind) for item in value)
