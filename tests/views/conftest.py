import pytest
import spacy

from spacy_factuality.pipeline.token_factuality import annotate

SCORES = {"F": [0.9, 0.1, 0, 0, 0], "CF": [0.1, 0.9, 0, 0, 0], "U": [0.1, 0, 0.9, 0, 0]}


@pytest.fixture(scope="session")
def labelled():
    """Makes a Doc with chosen results. Each mention, given as (words, label, cue...), is an event of its own."""
    blank = spacy.blank("en")

    def make(text, *mentions):
        def place(words):
            return [text.index(words), text.index(words) + len(words)]

        mentions = sorted(mentions, key=lambda mention: place(mention[0]))
        columns = {
            "bounds": [place(words) for words, *_ in mentions],
            "scores": [SCORES[label] for _, label, *_ in mentions],
            "cues": [[place(cue) for cue in cues] for _, _, *cues in mentions],
        }
        events = [
            {
                "scores": SCORES[label],
                "mentions": [[*place(words), label]],
                "description": [0, len(text)],
                "disputed": False,
                "evidence": [[0, len(text), 1.0]],
            }
            for words, label, *_ in mentions
        ]
        doc = blank(text)
        annotate(doc, "factuality", {"mentions": columns, "longest": len(text), "events": events})
        return doc

    return make


@pytest.fixture
def overlapping(labelled):
    """Nested, crossing and separate mentions, and a cue inside one."""
    text = "No chest pain relief was seen, only fever."
    return labelled(text, ("No chest pain", "CF", "No"), ("chest", "F"), ("pain relief", "U"), ("fever", "F"))
