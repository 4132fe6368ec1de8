import random

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_factuality.text.copies import MAX_CHARACTERS, check_doc, make_doc, plain_copy, sentences_of
from spacy_factuality.text.layout import GIVEN_SENTENCES, GIVEN_TARGETS, get_layout
from spacy_factuality.text.normalise import normalise
from spacy_factuality.text.targets import give_targets

EN, ES, ZH = map(spacy.blank, ("en", "es", "zh"))
PIECES = [
    *[
        "The dam",
        "did",
        "NOT",
        "burst",
        "Sgt.",
        "EE. UU.",
        "n’t",
        "I",
        "ALL OF US LEFT",
        "İSTANBUL",
        "ß",
        "ǅ",
        "大坝。",
    ],
    *["<p>", "</p>", "<b>", "<br>", '<a href="x">', "<script>", "</script>", "&amp;", "&#0;", "&#xD800;", "&#10;"],
    *["**", "*", "_", "`", "[", "](/x)", "# ", "> ", "- ", "-\n", "=" * 7, "=-" * 101, "\x1b[0m", "e\u0301", "\ufb03"],
    *" " * 8,
    *"\n\n\r\t.,?\"'\x00\x1c\x85\xa0\xad\u0301\u200b\u200d\u2028\u2029\u202e\ufeff\U0010ffff🙂𝐧",
]


def odd_texts(seed):
    chance = random.Random(seed)
    return ["".join(chance.choices(PIECES, k=chance.randrange(14))) for _ in range(150)]


def words(doc):
    return [token.text for token in doc]


@pytest.mark.parametrize("lang", ["en", "es", "zh", "xx"])
def test_offsets_of_any_text_are_in_range_and_in_order(lang):
    for text in odd_texts(lang):
        plain = normalise(text, lang)
        assert len(plain.text) == len(plain.starts) == len(plain.ends), ascii(text)
        assert ((plain.starts >= 0) & (plain.starts < plain.ends) & (plain.ends <= len(text))).all(), ascii(text)
        assert (np.diff(plain.starts) >= 0).all() and (np.diff(plain.ends) >= 0).all(), ascii(text)


@pytest.mark.parametrize("nlp", [EN, ES, ZH], ids=lambda nlp: nlp.lang)
def test_any_text_is_kept_by_its_doc_and_has_a_copy_and_ordered_sentences(nlp):
    for text in odd_texts(0):
        doc = make_doc(nlp, text)
        assert doc.text == text
        assert plain_copy(doc, nlp, nlp.vocab).doc.text == normalise(text, nlp.lang).text
        starts = [sentence.start for sentence in sentences_of(doc, nlp) if len(sentence)]
        assert starts == sorted(starts) and len(starts) == len(sentences_of(doc, nlp)), ascii(text)


def test_any_token_as_a_target_is_on_its_own_characters_or_on_none():
    for text in odd_texts(1):
        doc = EN.make_doc(text)
        offsets = [(token.idx, token.idx + len(token)) for token in doc][::2]
        copy = plain_copy(doc, EN, EN.vocab, offsets)
        give_targets(copy, offsets)
        left = copy.plain.to_plain(offsets).tolist() if copy.plain else offsets
        found = [span.text.strip() for span in copy.doc.spans[GIVEN_TARGETS]]
        assert list(filter(None, found)) == [own for a, b in left if (own := copy.doc.text[a:b].strip())], ascii(text)


@pytest.mark.parametrize("text", ["", " \n", "<p></p>", "<b></b>", "\u200b\xad", "<!-- none -->", "======="])
def test_text_without_words_has_no_sentence(text):
    doc = make_doc(EN, text)
    assert doc.text == text and sentences_of(doc, EN) == []


def test_no_token_holds_both_a_word_and_markup():
    doc = make_doc(EN, "<p>It did <b>nev\xader</b> burst.</p>")
    assert list(map(str.strip, words(doc))) == ["<p>", "It", "did", "<b>", "nev\xader", "</b>", "burst", ".", "</p>"]


def test_plain_text_keeps_the_hosts_tokens_and_loses_its_annotation():
    doc = Doc(EN.vocab, words=["New York", "flooded."], ents=["B-GPE", "O"])
    copy = plain_copy(doc, EN, EN.vocab)
    assert (words(copy.doc), copy.plain, copy.doc.ents) == (words(doc), None, ())


@pytest.mark.parametrize("vocab", [EN.vocab, Vocab()], ids=["own", "bare"])
def test_copy_is_cut_as_the_plain_text_would_be(vocab):
    copy = plain_copy(Doc(vocab, words=["It", "didn’t", "**fall**."]), EN, EN.vocab)
    assert [token.norm_ for token in copy.doc] == ["it", "do", "not", "fall", "."]


def test_target_inside_markup_keeps_its_word_and_one_of_markup_alone_goes():
    text = 'A <a href="fever.html"><i>non</i>fatal</a> fall'
    offsets = [(text.index(part), text.index(part) + len(part)) for part in ("fever", "<i>non</i>", "fatal</a>")]
    copy = plain_copy(EN.make_doc(text), EN, EN.vocab, offsets)
    give_targets(copy, offsets)
    assert [span.text for span in copy.doc.spans[GIVEN_TARGETS]] == ["non", "fatal"]


def test_given_sentences_move_to_the_copy():
    doc = EN.make_doc("It **held**. All left and it fell")
    doc.user_data[GIVEN_SENTENCES] = [[0, 21], [22, 33]]
    copy = plain_copy(doc, EN, EN.vocab).doc
    assert [copy[a:b].text for a, b in get_layout(copy).sentences.tolist()] == ["It held. All left", "and it fell"]


def test_sentences_are_spans_of_the_users_doc():
    doc = make_doc(EN, "<h1>Dam holds</h1><p>It did\n<b>not</b> burst.</p>\n-----")
    assert [sentence.text for sentence in sentences_of(doc, EN)] == ["Dam holds", "It did\n<b>not</b> burst."]


@pytest.mark.parametrize("run", ["=" * 10_000, "=-" * 5_000, "é" * 600 + "!?" * 200], ids=["rule", "marks", "letters"])
def test_tokenizer_never_sees_a_long_run(run):
    """It would take quadratic time."""
    nlp, seen = spacy.blank("xx"), []
    nlp.tokenizer = lambda text: seen.extend(text.split()) or EN.tokenizer(text)
    doc = make_doc(nlp, f"It fell. {run} It rose.")
    assert max(map(len, seen)) < 200 and words(doc)[:3] + words(doc)[-3:] == ["It", "fell", ".", "It", "rose", "."]


def test_long_chinese_paragraph_is_left_to_its_segmenter():
    assert words(make_doc(ZH, "大坝没有决堤。" * 40)) == list("大坝没有决堤。" * 40)


def test_overlong_text_and_a_string_for_a_doc_are_refused():
    with pytest.raises(ValueError, match="1,000,001 characters, and the limit is 1,000,000"):
        make_doc(EN, "a" * (MAX_CHARACTERS + 1))
    with pytest.raises(TypeError, match="Expected a Doc, not str"):
        check_doc("It fell.")
