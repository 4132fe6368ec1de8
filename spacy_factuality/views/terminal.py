"""The view in a terminal. Users' text only ever goes into `Text` objects, which rich does not read as markup."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from spacy.tokens import Doc

from ..results.labels import FACT_OF, MENTION_LABELS
from .content import MEANINGS, Asked, Entry, entries, one_line, printable
from .marking import stretches

_COLOURS = {"F": "green", "CF": "red", "U": "yellow"}
_QUOTES = 2


def show(
    console: Console,
    doc: Doc,
    *,
    attr: str = "factuality",
    title: str | None = None,
    asked: Asked | None = None,
    max_events: int | None = None,
) -> None:
    """Print the marked text, then its events. Nothing depends on colour: a mention reads `burst[CF: not]`."""
    shown, note = entries(doc, attr, asked, max_events)
    console.rule(Text(one_line(title), "bold") if title else "", align="left", style="dim")
    console.print(_marked(doc, attr))
    console.print(Text("   ".join(f"[{label}] {MEANINGS[label]}" for label in MENTION_LABELS), "dim"))
    console.print()
    for entry in shown:
        console.print(_headline(entry))
        console.print(Padding.indent(_details(entry), 2))
    if note:
        console.print(Text(note, "dim"))
    console.print()


def _colour(label: str) -> str:
    return _COLOURS.get(FACT_OF.get(label, label), "default")


def _marked(doc: Doc, attr: str) -> Text:
    text, marked = doc.text, Text()
    for stretch in stretches(doc, attr):
        for mention in stretch.opening:
            marked.append(f"<{mention.number} " if mention.number else "", _colour(mention.label))
        styles = ["italic underline"] if stretch.cued else []
        styles += [f"bold {_colour(mention.label)}" for mention in stretch.covering[-1:]]
        marked.append(printable(stretch.text), " ".join(styles))
        for mention in stretch.closing:
            marked.append(f" {mention.number}>" if mention.number else "", _colour(mention.label))
            cues = f": {mention.cue_words(text)}" if mention.cues else ""
            marked.append(one_line(f"[{mention.label}{cues}]") if mention.label else "", _colour(mention.label))
    marked.rstrip()
    return marked


def _headline(entry: Entry) -> Text:
    return Text.assemble((f"{entry.kind}: ", "dim"), (entry.name, "bold"), f' in "{entry.clause}"' * bool(entry.clause))


def _details(entry: Entry) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    verdict = entry.verdict
    if verdict is None:
        table.add_row("verdict", entry.meaning)
        return table
    meaning = (f"{verdict.label} {entry.meaning}", f"bold {_colour(verdict)}")
    table.add_row("verdict", Text.assemble(meaning, f" ({verdict.score:.0%})", ", disputed" * verdict.disputed))
    if len(mentions := verdict.mentions) > 1:
        steps = (
            Text(one_line(span.text) + f"[{span.label_}]" * bool(span.label), _colour(span.label_)) for span in mentions
        )
        table.add_row("mentions", Text(" > ").join(steps))
    for number, (sentence, weight) in enumerate(verdict.evidence[:_QUOTES]):
        table.add_row("" if number else "evidence", Text.assemble(one_line(sentence.text), (f" ({weight:.0%})", "dim")))
    return table
