"""The FACT shared tasks: training data, answer files, and a table of systems' scores."""

import csv
from pathlib import Path
from typing import Annotated

import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc

from ..console import plain_errors, replacing
from ..corpora.formats import read_records
from ..corpora.gold import record_to_doc
from ..corpora.records import Record, check_labels, check_record, gold_lines, located
from ..results.labels import MENTION_LABELS
from ..results.metrics import label_scores
from ..results.stored import best, find_mention, get_results, mention_scores
from .editing import split_sentences
from .evaluation import annotate_gold, load_pipeline
from .fact_splits import split_fact
from .sources import ASSETS, verify

#: One label in the organisers' gold is a lower-case "u". A scorer that takes it for a class averages four.
_AS_PUBLISHED = (*MENTION_LABELS, "u")
_COLUMNS = ("Verbs: macro-F1", "accuracy", "All events: macro-F1", "accuracy", "four-class macro-F1")

app = typer.Typer(help=__doc__, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.command()
def prepare(corpora: Path, output: Path, assets: Path = ASSETS) -> None:
    """Write train.jsonl, train-sentences.jsonl and dev.jsonl to OUTPUT, from the training file in CORPORA/fact."""
    verify(corpora, assets, "fact/")
    splits = split_fact(corpora / "fact/trainFACT2019.xml", corpora / "fact/FACT2020test_task1.xml", None)
    splits["train-sentences"] = [sentence for record in splits["train"] for sentence in split_sentences(record)]
    for name in ("train", "train-sentences", "dev"):
        with replacing(output / f"{name}.jsonl") as draft:
            srsly.write_jsonl(draft, map(check_record, splits[name]))
        print(f"{name}: {len(splits[name]):,} records, {sum(len(r['spans']) for r in splits[name]):,} events")


@app.command()
def answer(model: str, task: Path, output: Path) -> None:
    """Answer TASK, the unlabelled file of task 1 (events with ids) or of task 2 (numbered tokens)."""
    records = list(read_records(task, "fact"))
    spans = [span for record in records for span in record.get("spans", [])]
    if not all("id" in span for span in spans) or bool(spans) == any("tokens" in record for record in records):
        raise ValueError(f"{task} is not a task's file. Give every <event> an id, or number every token as in casa/12.")
    if output.exists() and output.samefile(task):
        raise ValueError(f"{output} is also the input. Write to another file.")
    lines = _answers(load_pipeline(model), records, given=bool(spans))
    with replacing(output) as draft:
        draft.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    print(f"Wrote {len(lines):,} answers for task {1 if spans else 2} to {output}")


@app.command()
def compare(task: Path, gold: Path, systems: Annotated[list[str], typer.Argument(metavar="NAME=ANSWERS...")]) -> None:
    """Print the scores of answer files for task 1, whose unlabelled file is TASK and whose right answers are GOLD."""
    types = {span.get("id"): span["type"] for record in read_records(task, "fact") for span in record.get("spans", [])}
    right = _read_answers(gold, types)
    rows = [["System", *_COLUMNS], ["---", *["---:"] * len(_COLUMNS)]]
    for system in systems:
        name, _, path = system.rpartition("=")
        given = {event: label.upper() for event, label in _read_answers(Path(path), types).items()}
        outcomes = {event: ([right[event].upper()], given[event]) for event in types}
        verbs = [outcome for event, outcome in outcomes.items() if types[event] == "verb"]
        three = [label_scores(part, MENTION_LABELS, MENTION_LABELS) for part in (verbs, list(outcomes.values()))]
        four = label_scores([([right[event]], given[event]) for event in types], _AS_PUBLISHED, _AS_PUBLISHED)
        figures = [*(scores[key] for scores in three for key in ("macro_f", "accuracy")), four["macro_f"]]
        rows.append([name or path, *("-" if figure is None else f"{figure * 100:.1f}" for figure in figures)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        print("|", " | ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]), "|")


def _answers(nlp: Language, records: list[Record], *, given: bool) -> list[str]:
    if not any(nlp.get_pipe_meta(name).factory == "token_factuality" for name in nlp.pipe_names):
        raise ValueError("This model has no token_factuality component, so it labels no events. Use another.")
    examples = annotate_gold(nlp, map(record_to_doc, records), given=given)
    labels = [
        (item["id"], _label(example.predicted, item))
        for record, example in zip(records, examples, strict=True)
        for item in record.get("spans" if given else "tokens", [])
    ]
    return [f"{name},{label}" if given else str(name) for name, label in labels if label]


def _label(doc: Doc, item: Record) -> str | None:
    """The label of the mention on a gold span or token, whose edges need not be those of the Doc's tokens."""
    results = get_results(doc, "factuality")
    number = find_mention(results, item["start"], item["end"])
    return None if number is None else best(mention_scores(results["mentions"]["scores"][number]))


def _read_answers(path: Path, events: dict[str, str]) -> dict[str, str]:
    answers = {}
    for number, row in enumerate(csv.reader(gold_lines(path), skipinitialspace=True), 1):
        with located(f"{path}, line {number}"):
            if row and (len(row) != 2 or row[0] not in events or row[0] in answers):
                raise ValueError("Each line needs another of the task's events and its label, as in es27e001,F.")
            if row:
                check_labels([row[1].upper()], MENTION_LABELS, "FACT label")
                answers[row[0]] = row[1]
    if missing := [event for event in events if event not in answers]:
        raise ValueError(f"{path} has no answer for {len(missing):,} of the task's events, such as {missing[0]}.")
    return answers


if __name__ == "__main__":
    with plain_errors():
        app()
