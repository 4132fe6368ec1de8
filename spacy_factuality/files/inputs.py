"""Files, folders and standard input, as one stream of articles."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .arrays import read_array
from .articles import MAX_RECORD, Article, Fault, Fields, check_article, make_article, plain_name
from .ids import SeenIds
from .lines import STDIN, Row, name_of, read_lines, read_objects
from .pages import read_page
from .parquet import read_parquet
from .sources import WHOLE_FORMATS, Source
from .tables import read_table
from .texts import read_text
from .workbooks import read_workbook

_JSON_FORMATS = ("jsonl", "json")
_ARRAY = re.compile(r"[\s\ufeff]*+\[\s*+(\{|$)")


def read_articles(sources: list[Source], fields: Fields, encoding: str) -> Iterator[Article | Fault]:
    """A file that cannot be read is one fault. An article with a repeated id stays, with a warning on its source."""
    with closing(SeenIds()) as ids:
        for source in sources:
            source.warnings.clear()
            repeats, example = 0, ""
            for item in _read_source(source, fields, encoding):
                if isinstance(item, Article) and not ids.add(item.id):
                    where = item.place.removeprefix(name_of(source.path))
                    repeats, example = repeats + 1, example or f"{item.id[:80]!r}{where}"
                yield item
            if repeats:
                some = "1 article repeats an earlier id:" if repeats == 1 else f"{repeats:,} articles repeat an id, as"
                source.warnings.append(f"{some} {example}. To tell them apart, name another field with --id-field.")


def _read_source(source: Source, fields: Fields, encoding: str) -> Iterator[Article | Fault]:
    path, name = source.path, name_of(source.path)
    try:
        if source.format in WHOLE_FORMATS:
            is_page = source.format == "html"
            text = read_page(path, encoding) if is_page else read_text(path, encoding, stated=source.stated)
            yield check_article(make_article(name, {"text": text}, Fields(), source.id))
        else:
            yield from _read_records(source, fields, encoding)
    except (ValueError, OSError) as error:
        yield Fault(name, f"{error.strerror or error}." if isinstance(error, OSError) else str(error))


def _read_records(source: Source, fields: Fields, encoding: str) -> Iterator[Article | Fault]:
    """A record without an id gets its number from 1, marked if other records have ids that might be the same."""
    has_ids = False
    # Unlike a table's first row, the first object does not tell. A pipe cannot be read ahead.
    if source.format in (*_JSON_FORMATS, "spacy") and source.path != STDIN and source.path.is_file():
        with suppress(ValueError):  # The reading below reports it, after the good records.
            has_ids = any(_has_id(row, fields) for row in _read_rows(source, fields, encoding))
    for number, row in enumerate(_read_rows(source, fields, encoding), 1):
        if isinstance(row, Fault):
            yield row
            continue
        place, values = row
        doc: Doc | None = values.pop("") if source.format == "spacy" else None
        has_ids = has_ids or _has_id(row, fields)
        try:
            article = make_article(place, values, fields, f"{source.id}{'no-id-' * has_ids}{number}")
            if doc is not None:
                article = replace(article, doc=DocBin(docs=[doc], store_user_data=True).to_bytes())
            check_article(article, escapes=source.format in _JSON_FORMATS)
        except ValueError as error:
            yield Fault(place, str(error))
        else:
            yield article


def _has_id(row: Row | Fault, fields: Fields) -> bool:
    return not isinstance(row, Fault) and plain_name(fields.id or "id") in map(plain_name, row[1])


def _read_rows(source: Source, fields: Fields, encoding: str) -> Iterator[Row | Fault]:
    if source.format == "spacy":
        return _read_docs(source.path, fields)
    if source.format == "xlsx":
        return read_workbook(source.path, fields, source.warnings.append)
    if source.format == "parquet":
        return read_parquet(source.path, fields)
    name, limit = name_of(source.path), MAX_RECORD + 1
    lines = read_lines(source.path, encoding, limit)
    if source.format == "csv":
        return read_table(name, lines, fields)
    blank, first = next(((number, line) for number, line in enumerate(lines) if line.strip()), (0, ""))
    lines = chain(repeat("\n", blank), [first], lines)
    is_array = source.format == "json" or _ARRAY.match(first)
    return read_array(name, lines) if is_array else read_objects(name, lines, limit)


def _read_docs(path: Path, fields: Fields) -> Iterator[Row]:
    """A Doc's fields are its user data and the stored values of its extensions. The Doc itself has the empty name."""
    try:
        docs = DocBin().from_disk(path)
    except (ValueError, KeyError, TypeError):
        raise ValueError("This is not a DocBin, or it is cut short. Write it again with DocBin.to_disk.") from None
    for number, doc in enumerate(docs.get_docs(Vocab()), 1):
        values = {key: value for key, value in doc.user_data.items() if isinstance(key, str)}
        for key, value in doc.user_data.items():
            if isinstance(key, tuple) and key[0] == "._." and key[2:] == (None, None):
                values[key[1]] = value
        yield f"{path}, document {number}", values | {fields.text: doc.text, "": doc}
