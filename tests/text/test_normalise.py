import textwrap

import pytest

from spacy_factuality.text.normalise import normalise

PLAIN = "The dam did not burst."
#: A text, and the user's characters that stand for its "not".
FORMS = {
    "no-break spaces": ("The\xa0dam did\u202fnot\u2009burst.", "not"),
    "tabs and double spaces": ("The  dam\tdid not \t burst.", "not"),
    "soft hyphen": ("The dam did n\xadot burst.", "n\xadot"),
    "soft hyphen at a line's end": ("The dam did n\xad\r\not burst.", "n\xad\r\not"),
    "zero-width space": ("The dam did not\u200b burst.", "not"),
    "joiner": ("The dam did no\u200dt burst.", "no\u200dt"),
    "byte order and direction marks": ("\ufeffThe dam did \u202anot\u202c burst.\u200e", "not"),
    "control codes": ("The dam did \x1b[1;31mnot\x1b[0m\x00 burst.", "not"),
    "styled letters": ("The dam did 𝐧𝐨𝐭 burst.", "𝐧𝐨𝐭"),
    "ligature": ("The dam did not bur\ufb06.", "not"),
    "bold": ("The dam did **not** burst.", "not"),
    "bold with underscores": ("The dam __did not__ burst.", "not"),
    "italic": ("The dam did *not* _burst_.", "not"),
    "bold italic": ("The dam did ***not*** burst.", "not"),
    "italic in bold": ("The dam did **_not_** burst.", "not"),
    "bold in italic": ("The dam *did **not** burst*.", "not"),
    "wrapped emphasis": ("The **dam\ndid** *not\nburst*.", "not"),
    "code": ("The dam did `not` burst.", "not"),
    "link": ("The dam [did not](https://example.com/a_b) burst.", "not"),
    "link with brackets and a title": ('The [dam](https://example.com/Dam_(river) "Dam") did not burst.', "not"),
    "heading": ("## The dam did not burst.", "not"),
    "quoted mail": ("> > The dam did not\n> > burst.", "not"),
    "inline tags": ('The <A HREF="/x?a=1&amp;b=2">dam</A> did <b><i>not</i></b> burst.', "not"),
    "bracket in an attribute": ('The <a title="a > b">dam</a> did not burst.', "not"),
    "long attribute": (f'The dam <img src="data:{"A" * 3000}"/> did not burst.', "not"),
    "paragraph": ('<!DOCTYPE html><p class="lead">The dam did not burst.</p>', "not"),
    "script and style": ("<style>p {}</style>The dam did not burst.<script async>if (a < b) go()</script>", "not"),
    "comment": ("The dam did <!-- check --> not burst.", "not"),
    "break": ("The dam did not<br />\nburst.", "not"),
    "entities": ("The&nbsp;dam did &#110;o&#x74; burst.", "&#110;o&#x74;"),
    "wrap": ("The dam did not \r\n  burst.", "not"),
    "line separator": ("The dam did not\u2028burst.", "not"),
    "hyphenated wrap": ("The dam did no-\nt burst.", "no-\nt"),
    "stress": ("The dam did NOT burst.", "NOT"),
    "capitals": ("THE DAM DID NOT BURST.", "NOT"),
    "run of capitals": ("The DAM DID NOT BURST.", "NOT"),
}


@pytest.mark.parametrize(("text", "word"), FORMS.values(), ids=FORMS)
def test_form_goes_and_offsets_lead_back(text, word):
    plain = normalise(text, "en")
    assert plain.text.strip() == PLAIN
    bounds = [plain.text.index("not"), plain.text.index("not") + 3]
    ((start, end),) = plain.to_original([bounds])
    assert text[start:end] == word
    assert plain.to_plain([[start, end]]).tolist() == [bounds]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        *(("en", f"It didn{mark}t fall.", "It didn't fall.") for mark in "’‘ʼ´`"),
        ("en", "It didn&#8217;t fall.", "It didn't fall."),
        ("en", "It DIDN'T fall, and NO one left.", "It didn't fall, and no one left."),
        ("en", "THEY SAID I LEFT. NATO denied it.", "They said I left. NATO denied it."),
        ("en", 'He said *"never"* to the non\u2011member.', 'He said "never" to the non-member.'),
        ("en", "It fell.\n" + "=" * 500, "It fell.\n==="),
        ("en", "<h1>Dam holds</h1><p>nobody left</p>", "\n\nDam holds\n\n\n\nnobody left\n\n"),
        ("en", "Write &lt;b&gt; for bold.", "Write <b> for bold."),
        ("es", "EL 1º DE MAYO NO DIMITIÓ.", "El 1º de mayo no dimitió."),
        ("es", "No firmo\u0301 el an\u0303o pasado.", "No firmó el año pasado."),
    ],
)
def test_other_forms(lang, text, expected):
    assert normalise(text, lang).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "If a < b and b > c, then x<y and a<b or c>d.",
        "It costs 5 * 3 * 2, or 2*3*4, or 2**3 + 4**5.",
        "Set max_batch_size or _private in my_file_name.py.",
        "He said f*** and s***. Prices* may vary*.",
        "NATO, the FBI and the WHO met US and EU envoys at NASA HQ.",
        "PMH: COPD, CHF, HTN.",
        "SMX-NO binds to T cells.",
        "NASA",
        "美国FBI否认了，NASA也否认了。",
        "AT&T and R&D; P&L; fish & chips; &nosuch;",
        "Write to <ana@example.com> or see <https://example.com/a_b_c>.",
        "See [1](a) and [sic] (twice).",
        "#metoo was #1 in C#.",
        ">5 mg was given.\n>= 3 were ill.",
        "Well... no!!! Yes -- “quite”, ‘so’ — the dogs’ bowls.",
        "Findings\n- no fever\n- cough\n* no rash\n* pain\n1. rest\n2) fluids\na) no salt\nb) walks",
        "Dam bursts\nThe mayor denied it.\n\nsign up here",
        "DAM\n\nA family 👨\u200d👩\u200d👧 left. می\u200cروم",
        "It is 5 m², or ½ of Nº 3.",
    ],
)
def test_ordinary_prose_is_left_alone(text):
    assert normalise(text, "en").text == text


BODY = (
    "The water authority said on Monday that the old dam above the town did not burst during the night. "
    "Engineers walked the whole length of the wall and found no cracks in it. Nobody was asked to leave."
)


@pytest.mark.parametrize("width", [40, 50, 72])
@pytest.mark.parametrize("case", [str, str.upper])
def test_hard_wraps_go_in_either_case(width, case):
    assert normalise(textwrap.fill(case(BODY), width), "en").text.lower() == BODY.lower()


def test_wrap_after_the_hyphen_of_a_name_adds_no_space():
    text = (
        "The water authority said that its chairman Jean-\n"
        "Pierre Roy had never been tested for any COVID-\n"
        "19 strain at the clinic in the town and that he\n"
        "was well."
    )
    assert normalise(text, "en").text == text.replace("-\n", "-").replace("\n", " ")


def test_range_that_held_only_markup_comes_out_empty():
    ((start, end),) = normalise("It <b>fell</b>.", "en").to_plain([[3, 6]])
    assert start == end
