import json
from zipfile import ZipFile

import pytest

from spacy_factuality.corpora.ecbplus import read_ecbplus
from spacy_factuality.corpora.fnc1 import read_fnc1
from spacy_factuality.corpora.meantime import read_meantime
from spacy_factuality.corpora.megaveridicality import read_megaveridicality
from spacy_factuality.corpora.spacing import join_words
from spacy_factuality.corpora.starsem import read_starsem
from spacy_factuality.corpora.ud import read_ud
from spacy_factuality.corpora.uds import read_uds


def marked(record, key="label"):
    return [(record["text"][span["start"] : span["end"]], span.get(key)) for span in record["spans"]]


def words_at(record, regions):
    return [record["text"][start:end] for start, end in regions]


def cat_document(sentences, mentions, relations):
    words = [(number, word) for number, sentence in sentences.items() for word in sentence.split()]
    tokens = "".join(f'<token t_id="{i}" sentence="{number}">{word}</token>' for i, (number, word) in enumerate(words))
    marks = "".join(
        f'<{tag} m_id="{i}">' + "".join(f'<token_anchor t_id="{t}"/>' for t in anchors) + f"</{tag.split()[0]}>"
        for i, (tag, anchors) in enumerate(mentions)
    )
    return f"<Document>{tokens}<Markables>{marks}</Markables><Relations>{relations}</Relations></Document>"


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("He did n't pay Ann 's $ 5 , 000 ( yet ) .", "He didn't pay Ann's $5,000 (yet)."),
        ('She said " no long - term plan " today', 'She said "no long-term plan" today'),
        ("`` Go ! '' -LRB- twice -RRB-", "“Go!” (twice)"),
    ],
)
def test_words_are_joined_as_a_writer_would(words, text):
    record, (places,) = join_words([words.split()])
    assert record["text"] == text
    assert "".join(text[place["start"] : place["end"]] for place in places) == text.replace(" ", "")


@pytest.mark.parametrize(
    ("helpers", "score", "label"),
    [
        ("did", 2.5, "F"),
        ("did not", -3, "CF"),
        ("did not", 2.5, None),
        ("will", -2, "U"),
        ("will not", -3, "U"),
        ("could not", -3, ["CF", "U"]),
        ("may", 2, ["F", "U"]),
        ("did", -2, ["CF", "U"]),
        ("did", 0.5, ["F", "U"]),
    ],
)
def test_uds_label_follows_from_the_score_and_the_tree(tmp_path, helpers, score, label):
    pytest.importorskip("conllu")
    tags = {"Ice": "NOUN NN nsubj", "did": "AUX VBD aux", "not": "PART RB neg", "melt": "VERB VB root"}
    words = ["Ice", *helpers.split(), "melt"]
    rows = []
    for number, word in enumerate(words, 1):
        upos, xpos, relation = tags.get(word, "AUX MD aux").split()
        head = 0 if word == "melt" else len(words)
        rows.append(f"{number}\t{word}\t{word}\t{upos}\t{xpos}\t_\t{head}\t{relation}\t_\t_\n")
    (tmp_path / "trees").write_text(f"# text = {' '.join(words)}\n" + "".join(rows))
    target = {"span1": [len(words) - 1, len(words)], "label": score}
    (tmp_path / "uds").write_text(json.dumps({"text": " ".join(words), "targets": [target], "file_idx": 0, "idx": 0}))
    (record,) = read_uds(tmp_path / "uds", tmp_path / "trees")
    assert (marked(record), record["spans"][0]["value"]) == ([("melt", label)], score)
    assert words_at(record, record["unlabelled"]) == ["Ice"]
    (raw,) = read_ud(tmp_path / "trees", "en")
    assert raw["text"] == record["text"] and "spans" not in raw


def test_ecbplus_keeps_validated_sentences_and_links_mentions(tmp_path):
    sentences = {0: "Skipped", 1: "The fire broke out .", 2: "The blaze did n't spread ."}
    mentions = [("ACTION_STATE", [anchor]) for anchor in (0, 2, 7)] + [("ACTION_STATE", [3, 4]), ("NEG_ACTION", [10])]
    links = '<CROSS_DOC_COREF note="A"><source m_id="1"/><source m_id="2"/></CROSS_DOC_COREF>'
    links += '<CROSS_DOC_COREF note="B"><source m_id="3"/></CROSS_DOC_COREF>'
    (tmp_path / "ECB+/2").mkdir(parents=True)
    (tmp_path / "ECB+/2/2_1ecb.xml").write_text(cat_document(sentences, mentions, links))
    (tmp_path / "ECBplus_coreference_sentences.csv").write_text("Topic,File,Sentence Number\n2,1ecb,1\n2,1ecb,2\n")
    (record,) = read_ecbplus(tmp_path, "dev")
    assert record["text"] == "The fire broke out.\nThe blaze didn't spread."
    assert marked(record, "event") == [("fire", "A"), ("broke", None), ("blaze", "A"), ("spread", None)]
    assert marked(record)[2:] == [("blaze", None), ("spread", ["CF", "U"])]
    assert words_at(record, record["unlabelled"]) == ["out"]
    assert not list(read_ecbplus(tmp_path, "train"))


def test_meantime_maps_three_attributes_to_a_label(tmp_path):
    values = [("NON_FUTURE", "POS"), ("NON_FUTURE", "NEG"), ("FUTURE", "NEG"), ("", "POS")]
    tags = [f'EVENT_MENTION certainty="CERTAIN" time="{time}" polarity="{sign}"' for time, sign in values]
    link = '<REFERS_TO r_id="9"><source m_id="0"/></REFERS_TO>'
    xml = cat_document({0: "rose fell sell buy", 6: "Later"}, [(tag, [i]) for i, tag in enumerate(tags)], link)
    with ZipFile(tmp_path / "m.zip", "w") as archive:
        archive.writestr("m/intra-doc_annotation/a.xml", xml)
        archive.writestr("m/intra_cross-doc_annotation/a.xml", xml)
    (record,) = read_meantime(tmp_path / "m.zip")
    assert marked(record) == [("rose", "F"), ("fell", "CF"), ("sell", "U")]
    assert (record["text"], record["spans"][0]["event"]) == ("rose fell sell buy", "a:9")
    assert words_at(record, record["unlabelled"]) == ["buy"]


def test_megaveridicality_averages_judgements_of_acceptable_sentences(tmp_path):
    table = "sentence\tveridicality\tacceptability\tframe\tpolarity\tconditional\tnativeenglish\n"
    for verb, answers, rating in [("failed", "no no", 7), ("chose", "yes maybe", 6), ("slept", "yes yes", 1)]:
        for answer in answers.split():
            table += f"Ann {verb} to do a particular thing\t{answer}\t{rating}\tto VP\tpositive\tFalse\tTrue\n"
    with ZipFile(tmp_path / "m.zip", "w") as archive:
        archive.writestr("mega-veridicality-v2.1/mega-veridicality-v2.1.tsv", table)
    assert [marked(r) for r in read_megaveridicality(tmp_path / "m.zip")] == [[("do", "CF")], [("do", ["F", "U"])]]


def test_starsem_gives_negated_events_their_cues(tmp_path):
    rows = ["Kim _ Kim _", "never never _ _", "wrote _ wrote wrote", ". _ _ _"]
    lines = [f"tale 0 {i} {row.split()[0]} _ _ * {row.split(maxsplit=1)[1]}" for i, row in enumerate(rows)]
    (tmp_path / "sem").write_text("\n".join(lines) + "\n\ntale 1 0 Yes _ _ * ***\n")
    negated, plain = read_starsem(tmp_path / "sem")
    assert (marked(negated), marked(plain)) == ([("wrote", ["CF", "U"])], [])
    assert words_at(negated, negated["spans"][0]["cues"]) == ["never"]


def test_fnc1_joins_an_article_to_its_story(tmp_path):
    (tmp_path / "bodies.csv").write_text('Body ID,articleBody\n4,"A hoax,\nthey said."\n')
    story = {"story": "s", "split": "dev", "bodies_file": "bodies.csv", "event": "a dam burst", "trigger": "burst"}
    (tmp_path / "stories").write_text(json.dumps(story | {"labels": {"4": "CT-"}}))
    (record,) = read_fnc1(tmp_path, tmp_path / "stories", "dev")
    (event,) = record["events"]
    assert record["text"] == "A hoax,\nthey said." and "spans" not in record
    assert (event["verdict"], event["spans"]) == ("CT-", [{"start": 6, "end": 11, "label": None, "main": True}])
