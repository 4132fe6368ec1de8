"""The form of a text changes no label, and offsets count the user's own characters."""

import pytest
import spacy

from spacy_factuality.batch.annotator import Annotator
from spacy_factuality.corpora.gold import get_gold, record_to_doc
from spacy_factuality.corpora.inline import parse_line
from spacy_factuality.files.articles import Article
from spacy_factuality.reports import to_record
from spacy_factuality.text.copies import make_doc
from spacy_factuality.text.layout import get_layout
from spacy_factuality.training.reader import GOLD_TARGETS, plain_example

#: A text, its plain form, and the user's characters for a mention with its label.
FORMS = {
    "apostrophe": ("The bridge didn‘t collapse.\n", "The bridge didn't collapse.\n", "collapse", "CF"),
    "zero-width space": ("The bridge did not\u200b collapse.", "The bridge did not collapse.", "collapse", "CF"),
    "markdown": ("The bridge did **not** collapse.", "The bridge did not collapse.", "collapse", "CF"),
    "soft hyphen": ("The bridge nev\xader col\xadlapsed.", "The bridge never collapsed.", "col\xadlapsed", "CF"),
    "line break": ("The club denied that\nJones resigned.", "The club denied that Jones resigned.", "resigned", "CF"),
    "no-break space": (
        "Police\xa0said the\xa0roof fell on\xa0Friday.",
        "Police said the roof fell on Friday.",
        "fell",
        "F",
    ),
    "html": ("<p>The bridge did not collapse.</p>\n", "The bridge did not collapse.", "collapse", "CF"),
    "capitals": ("THE BRIDGE DID NOT COLLAPSE.", "The bridge did not collapse.", "COLLAPSE", "CF"),
}
PLAIN = "The mayor resigned on Monday. The mill did not close."
MARKED = "<b>The mayor</b> **re\xadsigned** on&nbsp;Monday. The mill did\n<i>not</i> close."


@pytest.fixture
def annotate(shared_encoders):
    """What the command makes of one text with `small`: a record, or an error."""

    def run(text, lang="en"):
        (result,) = Annotator(lang=lang, claims=[], max_events=None, model="small")([Article("", "", text)])
        return getattr(result, "record", result)

    return run


def scores(record):
    return [score for item in record["mentions"] + record["events"] for score in item["scores"].values()]


def mentions(record):
    return [(record["text"][mention["start"] : mention["end"]], mention["label"]) for mention in record["mentions"]]


@pytest.mark.parametrize(("text", "plain", "word", "label"), FORMS.values(), ids=FORMS)
def test_form_changes_no_score(annotate, text, plain, word, label):
    record = annotate(text)
    assert record["text"] == text and (word, label) in mentions(record)
    assert record["events"][0]["label"] == {"F": "CT+", "CF": "CT-"}[label]
    assert scores(record) == pytest.approx(scores(annotate(plain)), abs=1e-4)


@pytest.mark.parametrize(
    ("lang", "text"), [("es", "EE. UU. no aprobó el tratado."), ("en", "Police denied that Sgt. Cole resigned.")]
)
def test_abbreviation_cuts_off_no_denial(annotate, lang, text):
    event = annotate(text, lang)["events"][0]
    assert (event["label"], event["evidence"][0]["text"]) == ("CT-", text)


@pytest.mark.parametrize("lang", ["de", "en"])
def test_small_refuses_german_and_names_base(annotate, lang):
    error = annotate("Die Brücke ist nicht eingestürzt.", lang)
    assert isinstance(error, ValueError)
    assert "knows English and Spanish" in str(error) and '"base"' in str(error)


def test_chinese_without_its_tokenizer_is_an_error(annotate, nlp):
    text = "大桥没有倒塌。市长否认了传言。"
    assert "--lang zh" in str(annotate(text))
    with pytest.raises(ValueError, match="--lang zh"):
        nlp(text)


def test_long_rule_is_kept_and_changes_no_label(annotate):
    text = f"The roof fell.\n{'=' * 10_000}\nThe bridge did not collapse."
    record = annotate(text)
    assert record["text"] == text and mentions(record) == [("fell", "F"), ("collapse", "CF")]


@pytest.mark.parametrize("text", ["<p></p>", "<b></b>", "\u200b", "<!-- none -->\n"])
def test_markup_alone_has_no_events(annotate, tiny_model, text):
    for record in (annotate(text), to_record(spacy.load(tiny_model)(text))):
        assert (record["text"], record["mentions"], record["events"]) == (text, [], [])


def test_cues_and_evidence_are_on_the_users_text(annotate):
    record = annotate("<h1>News</h1><p>The bridge did <b>n&#111;t</b> collapse.</p>")
    assert [cue["text"] for cue in record["mentions"][-1]["cues"]] == ["n&#111;t"]
    assert record["events"][0]["evidence"][0]["text"] == "The bridge did <b>n&#111;t</b> collapse."


def test_targets_in_markup_are_labelled_and_those_of_markup_alone_are_not(make_nlp):
    nlp = make_nlp(targets="given")
    doc = make_doc(nlp, "<p>The mill did not <b>close</b>.</p>")
    doc.spans["given"] = [doc[:1], doc[5:6], doc[6:7], doc[-1:]]
    assert [(span.text, span.label_) for span in nlp(doc).spans["factuality"]] == [("close", "CF")]


def test_asking_about_a_span_reads_the_plain_form(nlp):
    plain, marked = nlp.make_doc(PLAIN), nlp.make_doc(MARKED)
    ask = nlp.get_pipe("factuality").ask
    verdict = ask(marked, marked[-2:-1])
    assert verdict == "CT-" and verdict.scores == pytest.approx(ask(plain, plain[-2:-1]).scores, abs=1e-4)
    assert verdict.mentions[0].text == "close"


@pytest.mark.parametrize("model", ["tiny_model", "bert_model"])
def test_trained_pipeline_used_directly_reads_the_plain_form(model, request):
    nlp = spacy.load(request.getfixturevalue(model))
    marked, plain = map(to_record, nlp.pipe([MARKED, PLAIN]))
    assert {("re\xadsigned", "F"), ("close", "CF")} <= set(mentions(marked))
    assert scores(marked) == pytest.approx(scores(plain), abs=1e-4)


def gold(line, **fields):
    return record_to_doc({"lang": "en", **parse_line(line), **fields})


def test_marked_up_gold_teaches_what_plain_gold_does(tiny_model):
    losses = []
    for line in ("The mill did not [close|CF|not].", "The\xa0mill did\n**not** _[clo\xadse|CF|not]_."):
        spacy.util.fix_random_seed(0)
        example = plain_example(gold(line, verdict="CT-"))
        losses.append(spacy.load(tiny_model).update([example], annotates=["tok2vec", "token_factuality"]))
    assert losses[0]["token_factuality"] > 0 and losses[1] == pytest.approx(losses[0])


def test_every_offset_of_the_gold_moves_to_the_plain_form():
    record = get_gold(gold("## It **fell**. Mills did *not* [clo\xadse|CF|not] or&nbsp;open"))
    record |= {
        "sentences": [{"start": 0, "end": 15}, {"start": 16, "end": len(record["text"])}],
        "unlabelled": [[0, 2], [6, 14]],
        "events": [{"description": "it fell", "verdict": "CT+", "evidence": ["It **fell**."]}],
    }
    example = plain_example(record_to_doc(record), given_sentences=True)
    moved, text = get_gold(example.reference), example.predicted.text
    assert text == moved["text"] == "It fell. Mills did not close or open"
    ranges = [*moved["spans"][0]["cues"], *moved["unlabelled"], *moved["events"][0]["evidence"]]
    assert [text[start:end] for start, end in ranges] == ["not", "fell", "It fell."]
    assert [span.text for span in example.predicted.spans[GOLD_TARGETS]] == ["close"]
    assert get_layout(example.predicted).sentences.tolist() == [[0, 3], [3, 9]]
