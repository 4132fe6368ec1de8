"""The output formats. Each article becomes a part, and an output is its parts between a head and a tail."""

import base64
import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from rich.console import Console
from spacy.tokens import DocBin

from ..files.destination import write_text
from ..files.spreadsheet import as_text, csv_lines, kept_columns
from ..reports import VERDICT_COLUMNS, verdict_row
from ..views import html, terminal
from .annotator import Annotated
from .job import Job

_COLUMNS = ("claim", "event", *VERDICT_COLUMNS)


def json_line(record: dict[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":  # Legal in JSON, but some readers take them for line ends.
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def make_part(done: Annotated, job: Job) -> str:
    doc, record = done.doc, done.record
    if job.format == "jsonl":
        return json_line(record)
    if job.format == "csv":
        start = [record["id"], *record["fields"].values()]
        return csv_lines([*start, *(row.get(column) for column in _COLUMNS)] for row in _rows(record, job))
    if job.format == "spacy":
        doc.user_data |= {"id": record["id"], **record["fields"]}
        doc.user_data |= {key: record[key] for key in ("asked", "summary", "checked") if record.get(key)}
        return base64.b64encode(DocBin(docs=[doc], store_user_data=True).to_bytes()).decode()
    asked = done.asked | {sentence.text: verdict for sentence, verdict in done.checked or []}
    title = " · ".join(filter(None, [record["id"], *map(as_text, record["fields"].values())]))
    if job.format == "html":
        return html.article(doc, attr="factuality", title=title, asked=asked, max_events=job.max_events)
    view = io.StringIO()
    colours: Any = job.colours
    console = Console(file=view, width=job.width, color_system=colours, force_terminal=bool(colours))
    terminal.show(console, doc, attr="factuality", title=title, asked=asked, max_events=job.max_events)
    return view.getvalue()


def framed(parts: Iterable[str], job: Job) -> Iterator[str]:
    """The whole output, for a format that is text."""
    if job.format == "csv":
        yield csv_lines([["id", *kept_columns(job.keep, ["id", *_COLUMNS]), *_COLUMNS]])
    if job.format == "html":
        yield html.page_start("Factuality")
    yield from parts
    if job.format == "html":
        yield html.page_end()


def write_file(path: Path, parts: Iterable[str], job: Job) -> None:
    if job.format == "spacy":
        docs = DocBin(store_user_data=True)
        for part in parts:
            docs.merge(DocBin(store_user_data=True).from_bytes(base64.b64decode(part)))
        docs.to_disk(path)
    else:
        write_text(path, framed(parts, job), job.format)


def _rows(record: dict[str, Any], job: Job) -> list[dict[str, Any]]:
    """An article with nothing to report keeps one row, so that none goes missing from the table."""

    def cells(verdict: dict[str, Any] | None) -> dict[str, Any]:
        uncounted = {} if job.needs_events else {"mentions": None}
        return verdict_row(verdict) | {"score": round(verdict["score"], 3)} | uncounted if verdict else {}

    answers = [*record["asked"], *record.get("checked", [])]
    rows = [{"claim": answer["claim"]} | cells(answer["verdict"]) for answer in answers]
    rows += [{"event": rank} | cells(event) for rank, event in enumerate(record["events"])]
    return rows or [{}]
