import io
import re

from rich.console import Console

from spacy_factuality.views import terminal


def shown(doc, *, colour=False, **settings):
    console = Console(file=io.StringIO(), width=300, force_terminal=colour, color_system="standard" if colour else None)
    terminal.show(console, doc, **settings)
    return console.file.getvalue()


def test_labels_cues_and_verdicts_are_readable_without_colour(nlp):
    doc = nlp("Posts claimed the bridge collapsed. The mayor said the bridge did not collapse.")
    output = shown(doc, title="dam.txt", asked={"the ferry sank": None}, max_events=1)
    assert "dam.txt" in output and "did not collapse[CF: not]." in output
    assert re.search(r"Asked: the ferry sank\s+verdict\s+the text is not about this\s+Main event: ", output)
    assert "CT- reported not to have happened" in output and "collapsed[U] > collapse[CF]" in output
    assert re.search(rf"evidence\s+{doc._.factuality.evidence[0].sentence.text}", output)


def test_overlapping_mentions_are_numbered(overlapping):
    output = shown(overlapping, max_events=0)
    assert "<1 No <2 chest 2>[F] <3 pain 1>[CF: No] relief 3>[U] was seen, only fever[F]." in output
    assert "4 more events are not shown." in output


def test_users_text_is_neither_markup_nor_control_codes(labelled):
    words = "[/bold] [red]:smile: \x1b[2J \x9b2J \x07 \x08 \u202e \r end"
    doc = labelled(words, (words, "CF", words))
    output = shown(doc, colour=True, title=words, asked={words: doc._.factuality})
    assert "\x1b[1;3;4;31m" in output
    plain = re.sub(r"\x1b\[[\d;]*m", "", output)
    assert plain.replace("\n", "").isprintable()
    # The title, the text, its cue, and the name and evidence of two events, and the clause of one.
    assert plain.count("[/bold] [red]:smile: \ufffd[2J") == 8
