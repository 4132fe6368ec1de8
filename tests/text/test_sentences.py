import pytest

from spacy_factuality.text.sentences import sentence_bounds

SPLITS = [
    ("en", "Police denied that Sgt. Cole fired. |He left."),
    ("en", "They denied that Lt. Col. Ames, Gov. Ray or Prof. Hill knew."),
    ("en", "Nobody showed, as Lee et al. (2019) claim, that it works."),
    ("en", "No drug, e.g. Aspirin, helped vs. Placebo."),
    ("en", "J. R. Ewing did not sell St. Mary's."),
    ("en", "It happened in the U.S. |The mayor denied it."),
    ("en", "She said no. |The mayor left."),
    ("en", "POLICE DENIED THAT SGT. COLE FIRED. |HE SAID NO. |THEY LEFT."),
    ("es", "EE. UU. no firmó el acuerdo. |China sí."),
    ("es", "Negó que la Dra. Ruiz o el Gral. Soto dimitieran."),
    ("xx", "Negó que el Sr. Gil dimitiera. |Police denied that Sgt. Cole fired."),
    ("", "It held. |Nobody left."),
    ("en", "The mayor denied that\nSmith resigned."),
    ("en", "THE MAYOR DENIED THAT\nSMITH RESIGNED."),
    ("en", "The mayor denied that Sgt.\nSmith resigned."),
    ("es", "El alcalde negó que\nGómez dimitiera."),
    ("en", "The mayor denied that\n\n|Smith resigned."),
    ("en", "FIRE IN LA\n|MAYOR RESIGNS"),
    ("en", "COUNCIL DENIES PLANS TO CLOSE THE OLD MILL\n|FERRY SINKS IN A STORM OFF THE NORTH COAST\n|MAYOR QUITS"),
    ("en", "Signs,\n|- no fever\n|2) cough\n|c) no rash"),
]


@pytest.mark.parametrize(("lang", "marked"), SPLITS)
def test_text_is_split_at_the_bars(lang, marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in sentence_bounds(text, lang)] == list(map(str.strip, marked.split("|")))
