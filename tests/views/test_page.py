import pickle
import re
import subprocess
import sys

import pytest
import spacy
from spacy import displacy
from spacy.tokens import DocBin, Span

import spacy_factuality

TEXT = "Posts claimed the bridge collapsed. The mayor said the bridge did not collapse."


def test_render_is_the_function_whatever_was_imported_first():
    code = """
import spacy_factuality.views.terminal
from spacy_factuality.views import html
from spacy_factuality import render
import spacy
doc = spacy.tokens.Doc(spacy.Vocab(), words=["It", "fell"])
doc.spans["factuality"] = []
assert html.article(doc) in spacy_factuality.render(doc) == render(doc)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_page_shows_the_models_verdict_with_its_mentions_and_evidence(nlp):
    doc = nlp(TEXT)
    verdict = doc._.factuality
    main = spacy_factuality.render(doc).split("<details")[1]
    assert "CT-</span> <b>reported not to have happened</b>" in main
    assert re.search(f"<b>collapsed?</b> <q>{verdict.description.text}</q>", main)
    assert f">{verdict.score:.0%}<" in main
    assert verdict.evidence[0].sentence.text in main
    assert 'aria-label="U, then CF"' in main


def test_certain_yes_is_shown_as_reported_not_as_true(labelled):
    page = spacy_factuality.render(labelled("The mill closed.", ("closed", "F")))
    assert "CT+</span> <b>reported as fact</b>" in page
    assert "happened" not in page


def test_path_gets_the_page_as_utf8(labelled, tmp_path):
    path = tmp_path / "new" / "page.html"
    page = spacy_factuality.render(labelled("Cerró 工厂", ("Cerró", "F")), path, title="name\udcff.txt")
    assert path.read_bytes() == page.encode()
    assert "工厂" in page and pickle.loads(pickle.dumps(page)) == page


def test_notebook_gets_a_fragment_whose_styles_reach_nothing_else(overlapping):
    fragment = spacy_factuality.render(overlapping)._repr_html_()
    assert "<article>" in fragment and not re.search("<(html|head|body|title)", fragment)
    sheet = re.sub(r"/\*.*?\*/|@media[^{]*{", "", re.search("<style>(.*)</style>", fragment, re.S)[1])
    selectors = [part.strip() for rule in re.findall(r"([^{}]+){", sheet) for part in rule.split(",")]
    assert selectors and all(selector.startswith(".factuality") for selector in selectors)


def test_asked_events_come_first_and_hidden_ones_are_counted(overlapping):
    asked = {"the pain eased": overlapping._.factuality, "the ferry sank": None}
    page = spacy_factuality.render(overlapping, asked=asked, max_events=1)
    order = [
        "the pain eased",
        "<b>reported as false",
        "the ferry sank",
        "the text is not about this",
        "Main event",
        "3 more events",
    ]
    assert sorted(order, key=page.index) == order
    assert page.count("<details") == 2


def test_stored_doc_gives_the_same_page(overlapping):
    stored = DocBin(docs=[overlapping], store_user_data=True).to_bytes()
    (doc,) = DocBin(store_user_data=True).from_bytes(stored).get_docs(overlapping.vocab)
    assert spacy_factuality.render(doc) == spacy_factuality.render(overlapping)


def test_gold_spans_under_another_attr_are_marked():
    doc = spacy.blank("xx")("It fell")
    doc.spans["gold"] = [Span(doc, 1, 2, "CF")]
    assert re.search('<mark[^>]*>fell<span[^>]*data-label="CF"', spacy_factuality.render(doc, attr="gold"))


@pytest.mark.parametrize("text", ["", " \n"])
def test_empty_text_says_that_it_has_no_event(nlp, text):
    assert "No event was found." in spacy_factuality.render(nlp(text))


def test_wrong_input_is_refused_with_the_remedy(overlapping):
    with pytest.raises(TypeError, match=r"render\(nlp\(text\)\)"):
        spacy_factuality.render("It fell")
    with pytest.raises(ValueError, match="no results under 'other'"):
        spacy_factuality.render(overlapping, attr="other")
    with pytest.raises(ValueError, match="max_events must be 0 or more"):
        spacy_factuality.render(overlapping, max_events=-1)


def test_displacy_shows_our_span_group(nlp, overlapping):
    for doc in (nlp(TEXT), overlapping):
        page = displacy.render(doc, style="span", options={"spans_key": "factuality"}, jupyter=False)
        labels = re.findall(r">\s*(F|CF|U)\s*<", page)
        assert labels and sorted(labels) == sorted(span.label_ for span in doc.spans["factuality"])


def test_users_text_is_escaped_once_wherever_it_stands(labelled):
    words = '<img src="x"> &amp; {{ 7 * 7 }} \x1b'
    doc = labelled(f"{words} fell.", (words, "CF", words))
    page = spacy_factuality.render(doc, title=words, asked={words: doc._.factuality})
    assert "<img" not in page and '"x"' not in page and "\x1b" not in page
    assert page.count("{{") == page.count("&lt;img src=&#34;x&#34;&gt; &amp;amp; {{ 7 * 7 }} \ufffd") > 8
