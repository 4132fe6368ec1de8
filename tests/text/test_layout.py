import textwrap

import pytest
import spacy

from spacy_factuality.text.layout import GIVEN_SENTENCES, MAX_SENTENCE_TOKENS, get_layout

EN, ES, ZH = map(spacy.blank, ("en", "es", "zh"))
SPLITS = {
    "stops": (EN, "It rained. |Did it flood? |No! |It drained…"),
    "closing quote": (EN, '"It held." |The mayor agreed (twice.) |Then he left.'),
    "quoted question": (EN, '"Did it burst?" he asked.'),
    "abbreviations": (EN, "Dr. Lee met Mr. Ray of Acme Inc. in the U.S. Senate at 5 p.m. on Jan. 3 as planned."),
    "initial": (EN, "John F. Kennedy spoke."),
    "numbers": (EN, "Shares fell 3.5 percent in 2019. |They rose again."),
    "address": (EN, "See example.com/a.B for more."),
    "lower case": (EN, "the dam held. |nobody left."),
    "headline": (EN, "Dam bursts, say blogs\n|The authority denied it.\n\n|Sign up for our newsletter\n|It held."),
    "windows line ends": (EN, "Dam bursts\r\n\r\n|It held.\r\n|Nobody left."),
    "line that runs on": (EN, "The dam did not\nburst, said Ana,\nThe engineer."),
    "spanish": (ES, "El Sr. Gil no renunció. |¿Lo hará? |¡Nunca! |«No», dijo."),
    "chinese": (ZH, "大坝没有决堤。|他说：“真的吗？”|是的！|标题"),
}


def sentences(doc):
    return [doc[start:end].text for start, end in get_layout(doc).sentences.tolist()]


@pytest.mark.parametrize(("nlp", "marked"), SPLITS.values(), ids=SPLITS)
def test_text_is_split_at_the_bars(nlp, marked):
    assert sentences(nlp(marked.replace("|", ""))) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("width", [40, 60, 72])
def test_hard_wraps_end_no_sentence_but_the_headline_does(width):
    body = [
        "The water authority said on Monday that the old dam above Port Ellen did not burst during the night.",
        "Engineers from North Valley Power walked the whole length of the wall and found no cracks in it.",
    ]
    doc = EN("Dam is safe\n" + textwrap.fill(" ".join(body), width))
    assert [" ".join(sentence.split()) for sentence in sentences(doc)] == ["Dam is safe", *body]


def test_text_without_punctuation_is_cut_evenly():
    third = MAX_SENTENCE_TOKENS - 20
    assert [len(sentence.split()) for sentence in sentences(EN("word " * 3 * third))] == [third] * 3


@pytest.mark.parametrize("text", ["", " ", "\n\t \n"])
def test_blank_text_has_no_sentence(text):
    assert sentences(EN(text)) == []


def test_hosts_sentence_boundaries_are_ignored():
    doc = EN("The dam did not burst.")
    doc[3].is_sent_start = True
    assert sentences(doc) == [doc.text]


def test_given_sentences_replace_our_splitting():
    doc = EN("It held. All left and it fell")
    doc.user_data[GIVEN_SENTENCES] = [[0, 17], [18, 29]]
    assert sentences(doc) == ["It held. All left", "and it fell"]


def test_layout_follows_retokenising():
    doc = EN("New York flooded. It drained.")
    assert get_layout(doc) is get_layout(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert sentences(doc) == ["New York flooded.", "It drained."]
    assert get_layout(doc).to_tokens([[4, 12]]).tolist() == [[0, 2]]
