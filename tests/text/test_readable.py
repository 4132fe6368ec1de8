import pytest
from spacy.tokens import Doc

from spacy_factuality.text.copies import make_doc
from spacy_factuality.text.languages import blank
from spacy_factuality.text.readable import check_language, check_readable

FOREIGN = {
    "de": "Der Damm ist nicht gebrochen, und niemand wurde verletzt.",
    "fr": "Le barrage n'a pas cédé, et personne n'a été blessé dans la ville.",
    "it": "La diga non è crollata, ha detto il ministro.",
    "pt": "A barragem não rompeu e ninguém ficou ferido, mas os moradores já foram para suas casas.",
    "nl": "De dam is niet gebroken en er zijn geen gewonden.",
    "ru": "«Плотина не разрушилась», сказал министр.",
    "ar": "لم ينهار السد ولم يصب أحد بأذى.",
}
UNSPACED = {
    "zh": "大桥没有倒塌。市长否认了传言。",
    "ja": "ダムは決壊しなかったと市長は述べた。",
    "th": "เขื่อนไม่ได้แตกเมื่อคืนนี้",
}
READABLE = [
    ("en", "Dam bursts"),
    ("en", "Ursula von der Leyen resigns"),
    ("en", "Edwin van der Sar, Ruud van den Berg, Max von Sydow"),
    ("en", "Luiz Inácio Lula da Silva, João dos Santos, François Hollande"),
    ("en", "Pt c/o SOB, denies CP. Hx DM2, HTN. Metformin 500 mg po bid."),
    ("en", "TNF-α, IL-1β, IFN-γ inhibit NF-κB"),
    ("en", "for (int i = 0; i < n; i++) { der[i] = est(mit, du); }"),
    ("en", 'Kennedy said "Ich bin ein Berliner".'),
    ("en", "Crowds chant 'nous sommes tous Charlie, nous sommes ici'"),
    ("en", "Putin said: «Это не так, мы этого не делали»."),
    ("en", "The sign read “大桥没有倒塌市长否认了传言”."),
    ("en", "Xi Jinping (习近平总书记同志) spoke"),
    ("en", "𝐓𝐡𝐞 𝐝𝐚𝐦 𝐛𝐮𝐫𝐬𝐭"),
    ("en", "El alcalde no dimitió."),
    ("en", "12:30 🙂 https://example.de/der-damm"),
    ("en", ""),
    ("es", "Von der Leyen dimite"),
    ("es", "Niega disnea, ortopnea, fiebre. Abdomen blando, depresible. ECG: ritmo sinusal."),
    ("es", "Puigdemont gritó «això no és una derrota, és el nostre futur»"),
    ("xx", "Barça 2, Paris Saint-Germain 0"),
]


def check(model, text, lang="en"):
    return check_readable(model, make_doc(blank(lang), text))


@pytest.mark.parametrize(("lang", "text"), READABLE)
def test_english_and_spanish_are_never_refused(lang, text):
    assert check("small", text, lang) is None


@pytest.mark.parametrize(("lang", "text"), FOREIGN.items())
def test_small_refuses_what_base_and_a_users_model_may_read(lang, text):
    with pytest.raises(ValueError, match=f"knows English and Spanish, and cannot read a text in '{lang}'.*\"base\""):
        check("small", text)
    assert check("base", text) is None and check("my-model", text) is None


def test_quotation_does_not_hide_the_language_around_it():
    with pytest.raises(ValueError, match="in 'de'"):
        check("small", '"Der Damm ist nicht gebrochen", sagte sie am Montag.')


def test_base_refuses_a_script_that_it_never_learnt():
    with pytest.raises(ValueError, match="cannot read a text in 'ta'. Translate it"):
        check("base", "அணை உடையவில்லை என்று அமைச்சர் கூறினார்.")


@pytest.mark.parametrize("model", ["base", "my-model"])
@pytest.mark.parametrize("form", ["{}", '<div class="article-body"><p class="lead first">{}</p></div>'])
@pytest.mark.parametrize(("lang", "text"), UNSPACED.items())
def test_text_without_spaces_names_the_tokenizer_that_it_needs(model, form, lang, text):
    with pytest.raises(ValueError, match=f"--lang {lang}"):
        check(model, form.format(text))


def test_chinese_that_is_cut_into_words_is_read():
    assert check("base", UNSPACED["zh"], "zh") is None
    assert check_readable("base", Doc(blank("xx").vocab, words=["大桥", "没有", "倒塌", "。"])) is None
    assert check("small", UNSPACED["zh"], "zh") is None


@pytest.mark.parametrize(("model", "lang", "remedy"), [("small", "de", '"base"'), ("base", "yo", "Translate it")])
def test_language_that_is_given_is_refused_with_a_remedy(model, lang, remedy):
    with pytest.raises(ValueError, match=f"cannot read a text in '{lang}'.*{remedy}"):
        check_language(model, lang)


def test_unknown_language_code_is_named():
    with pytest.raises(ValueError, match="no tokenizer ready for the language 'klingon'"):
        blank("klingon")
