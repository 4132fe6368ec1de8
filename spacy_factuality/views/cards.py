"""One event in HTML: its verdict, how its mentions change through the text, and its evidence."""

from itertools import pairwise

from spacy.tokens import Span

from ..verdict import Evidence, Verdict
from .content import MEANINGS, Entry, one_line
from .elements import element, escaped, tag, tone

#: The height of each label's line in the chart of mentions, in pixels.
_LANES = {"F": 8, "U": 24, "CF": 40}


def card(entry: Entry, text_length: int, *, unfolded: bool) -> str:
    verdict = entry.verdict
    kind = element("span", entry.kind, "fx-kind") if entry.kind != "Event" else ""
    clause = " " + element("q", escaped(entry.clause)) if entry.clause else ""
    name = kind + element("span", element("b", escaped(entry.name)) + clause, "fx-name", dir="auto")
    if verdict is None:
        answer = element("span", entry.meaning, "fx-verdict")
        return element("div", element("div", name + answer, "fx-head"), "fx-event fx-plain")
    body = _scores(verdict)
    if mentions := verdict.mentions:
        words = "".join(element("li", escaped(one_line(span.text)) + tag(span.label_)) for span in mentions)
        body += "<h3>Mentions through the text</h3>" + _chart(mentions, text_length) + element("ol", words, "fx-trail")
    if evidence := verdict.evidence:
        body += "<h3>Evidence</h3>" + element("ol", "".join(map(_quote, evidence)), "fx-evidence")
    content = element("summary", name + _verdict(verdict, entry.meaning), "fx-head") + element("div", body, "fx-body")
    return element("details", content, f"fx-event {tone(verdict)}", **({"open": ""} if unfolded else {}))


def _verdict(verdict: Verdict, meaning: str) -> str:
    parts = [
        element("span", verdict.label, "fx-tag"),
        element("b", meaning),
        element("span", f"{verdict.score:.0%}", "fx-score", title="The model's score for this verdict"),
    ]
    if verdict.disputed:
        parts.append(element("span", "disputed", "fx-disputed", title="The text both reports this and denies it"))
    return element("span", " ".join(parts), "fx-verdict")


def _scores(verdict: Verdict) -> str:
    cells = [
        element("span", f"<b>{label}</b> {score:.0%}", tone(label), style=f"--share:{score:.0%}", title=MEANINGS[label])
        for label, score in verdict.scores.items()
    ]
    return element("div", "".join(cells), "fx-scores")


def _chart(mentions: list[Span], text_length: int) -> str:
    """Each mention at its place in the text, from left to right, on the line of its label."""
    points = [(f"{span.start_char / text_length:.1%}", span) for span in mentions if span.label_ in _LANES]
    if len(points) < 2:
        return ""
    shapes = [
        f'<text x="-10" y="{y + 3}">{label}</text><line class="fx-lane" x2="100%" y1="{y}" y2="{y}"/>'
        for label, y in _LANES.items()
    ]
    shapes += [
        f'<line x1="{x1}" y1="{_LANES[first.label_]}" x2="{x2}" y2="{_LANES[second.label_]}"/>'
        for (x1, first), (x2, second) in pairwise(points)
    ]
    shapes += [
        element(
            "circle", element("title", escaped(span.text)), tone(span.label_), cx=x, cy=str(_LANES[span.label_]), r="5"
        )
        for x, span in points
    ]
    spoken = ", then ".join(span.label_ for _, span in points)
    return element("svg", "".join(shapes), "fx-chart", role="img", aria_label=spoken)


def _quote(evidence: Evidence) -> str:
    weight = element("span", f"{evidence.weight:.0%}", "fx-weight", title="This sentence's weight in the verdict")
    return element("li", weight + element("q", escaped(one_line(evidence.sentence.text)), dir="auto"))
