import json

import pytest

from spacy_factuality.corpora.formats import read_records

FACT = """<textdata><text id="a">
El río no <event factuality="CF" id="a1">creció</event> , y la <event type="noun" factuality="u">obra</event>sigue .
" <event factuality="F">Llueve</event> " , dijo .
</text></textdata>"""
DLEF = """<any><set><document id="d" document_level_value="CT-">
<sentence id="s0">Sea_wall may <event sentence_level_value="PS+">fall</event> -EOP- .</sentence>
<sentence id="s1">`` It did n't <event sentence_level_value="CT-">fall</event> . ''</sentence>
<sentence id="s2">Work goes on .</sentence><sentence id="s3">-EOP- .</sentence>
</document><document id="c" document_level_value="PS+">
<sentence><event sentence_level_value="PS+">停工</event>或将开始。</sentence><sentence>工人在等。-EOP-.</sentence>
</document></set></any>"""
MENTION = {"trigger_word": "open", "sent_id": 1, "offset": [3, 4], "factuality": "CT-"}
TOKENS = [["Rain", "fell", "."], ["It", "did", "n't", "open", "."]]


def maven(**changes):
    return json.dumps({"id": "m", "tokens": TOKENS, "events": [{"id": "e", "mention": [MENTION | changes]}]})


def line(**fields):
    return json.dumps({"text": "It rained.", **fields}) + "\n"


def marked(record):
    return [(record["text"][span["start"] : span["end"]], span["label"]) for span in record["spans"]]


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="data", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_records(tmp_path / name, **options))

    return write_and_read


def test_fact_keeps_every_event_in_naturally_spaced_text(read):
    (record,) = read(FACT)
    assert record["text"] == 'El río no creció, y la obrasigue.\n"Llueve", dijo.'
    assert marked(record) == [("creció", "CF"), ("obra", "U"), ("Llueve", "F")]
    assert [span["type"] for span in record["spans"]] == ["verb", "noun", "verb"]
    assert (record["lang"], record["spans"][0]["id"], len(record["sentences"])) == ("es", "a1", 2)


def test_fact_task_1_gives_events_with_no_label(read):
    (record,) = read('<t><text id="a">Ya <event factuality="" id="a1">llegó</event>.</text></t>')
    assert marked(record) == [("llegó", None)]


def test_fact_task_2_gives_numbered_tokens_and_no_spans(read):
    (record,) = read('<t><text id="a">\nLlegó/7 el/8 /9 3/4/10 ./11\n</text></t>')
    tokens = [(record["text"][token["start"] : token["end"]], token["id"]) for token in record["tokens"]]
    assert tokens == [("Llegó", 7), ("el", 8), ("3/4", 10), (".", 11)]
    assert "spans" not in record


def test_dlef_gives_one_event_a_document_in_both_languages(read):
    english, chinese = read(DLEF)
    assert english["text"] == "Sea-wall may fall\n“It didn't fall.” Work goes on."
    assert marked(english) == [("fall", "PS+"), ("fall", "CT-")]
    assert english["events"] == [{"id": "1", "main": True, "verdict": "CT-"}]
    assert {span["event"] for span in english["spans"]} == {"1"}
    assert (english["lang"], len(english["sentences"]), english["unlabelled"]) == ("en", 3, True)
    assert (chinese["lang"], chinese["text"]) == ("zh", "停工或将开始。工人在等。")
    assert marked(chinese) == [("停工", "PS+")]


def test_dlef_warns_of_an_event_with_no_word(read):
    with pytest.warns(UserWarning, match="document c: left out 1"):
        assert read(DLEF.replace("停工", ""))[1]["spans"] == []


def test_dlef_keeps_datelines_and_short_sentences(read):
    _, record = read(DLEF.replace("<sentence>工人在等。", "<sentence>2017-10-05 09:30</sentence><sentence>谣言。"))
    sentences = [record["text"][sentence["start"] : sentence["end"]] for sentence in record["sentences"]]
    assert sentences[1:] == ["2017-10-05 09:30", "谣言。"]


def test_maven_evidence_becomes_cues(read):
    (record,) = read(maven(evidence_offset=[[1, 2], [0, 1]]))
    assert [record["text"][start:end] for start, end in record["spans"][0]["cues"]] == ["fell", "n't"]


@pytest.mark.parametrize("evidence", [None, []])
def test_maven_mention_without_evidence_has_unknown_cues(read, evidence):
    assert "cues" not in read(maven(evidence_offset=evidence))[0]["spans"][0]


def test_every_offset_may_be_a_whole_float(read):
    span = {"start": 3, "end": 9}
    event = {"description": "it rained", "spans": [span]}
    gold = line(spans=[span | {"cues": [[0, 2]]}], tokens=[span], sentences=[span], unlabelled=[[0, 2]], events=[event])
    for content in (gold, maven(evidence_offset=[[1, 2]])):
        assert repr(read(json.dumps(json.loads(content, parse_int=float)))) == repr(read(content))


def test_maven_offsets_become_characters(read):
    (record,) = read(maven())
    assert record["text"] == "Rain fell.\nIt didn't open."
    assert marked(record) == [("open", "CT-")]
    assert record["linked"] and record["spans"][0]["event"] == "e"


def test_prodigy_export_keeps_only_accepted_tasks(read):
    span = {"start": 3, "end": 9, "label": "F", "token_start": 1, "text": "rained"}
    with pytest.warns(UserWarning, match="left out 1"):
        first, second = read(line(answer="accept", spans=[span]) + line(answer="reject") + line(answer="accept"))
    assert (marked(first), marked(second)) == ([("rained", "F")], [])


def test_inline_text_may_start_with_an_entity(read):
    (record,) = read("<Fever|CF|denied> is denied.", "en-notes.txt")
    assert (record["lang"], marked(record)) == ("en", [("Fever", "CF")])


def test_options_override_the_file(read):
    assert read(line(lang="en"), lang="de")[0]["lang"] == "de"
    assert marked(read("It [rained|F].", format="inline", lang="en")[0]) == [("rained", "F")]


def test_windows_text_and_unicode_line_separators_are_read(read):
    assert read('\ufeff{"text": "a\u2028b"}\r\n\r\n')[0]["text"] == "a\u2028b"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FACT.replace('"CF"', '"X"'), "text a: 'X' is not a FACT label"),
        (FACT.replace("creció", " "), "text a: The <event> after 'El río no' is empty"),
        (FACT.replace('factuality="F"', 'Factuality="F"'), "text a: .*no factuality"),
        (FACT.replace("</text>", "</text><event>ya</event>"), "'ya' stands in no <text>"),
        (FACT[:-12], "not well-formed XML.*line 4"),
        ('<!DOCTYPE t [<!ENTITY a "b">]><t><text>&a;</text></t>', "declares entities"),
        ("<html/>", "neither FACT's"),
        (DLEF.replace('value="PS+">fall', 'value="F">fall'), "document d: sentence s0: 'F' is not"),
        (DLEF.replace(' document_level_value="PS+"', ""), "no element with a document_level_value"),
        (maven(offset=[3, 9]), 'line 1: event 1: "offset"'),
        (maven(sent_id=-1), 'line 1: event 1: "sent_id"'),
        (maven(evidence_offset=[[1, 5]]), 'event 1: A token of "evidence_offset" is 5'),
        (maven(evidence_offset=[[-1, 0]]), 'event 1: A sentence of "evidence_offset" is -1'),
        (maven(evidence_offset=[1, 2]), "must be a list of .sentence, token."),
        *((line(spans=[{"start": start, "end": 9}]), "whole numbers") for start in (3.5, "3", True, float("inf"))),
        (maven(factuality=None), 'needs "factuality"'),
        (line() + '{"text": ', "line 2, column .*not JSON"),
        (line() + "[]", "line 2: A record must be an object"),
        (line(spans=[{"start": 3, "end": 99}]), "line 1: The span at"),
        (line(spans=[{"start": 2, "end": 9, "text": "rained"}]), "covers ' rained'"),
        (line(spans=[{"start": 3, "end": 9, "event": [1]}]), "id must be a string"),
        (line(lang=3), "language code"),
        ('{"text": "ñ"}'.encode("latin-1"), "Save the file as UTF-8"),
        ("", "cannot tell its format"),
    ],
)
def test_a_malformed_file_names_itself_the_place_and_the_cause(read, content, message):
    with pytest.raises(ValueError, match=f"data.*{message}"):
        read(content)
