import srsly

from spacy_factuality.corpora.formats import read_records
from spacy_factuality.training import teach


def test_taught_sentences_are_gold_with_the_teachers_labels(tiny_model, tmp_path):
    texts = {
        "uds": ["The mayor resigned on Monday. The mill did not close.", "The mayor resigned on Monday.", ""],
        "udspanish": ["Llueve."],
        "fnc1": ["Posts claimed the bridge collapsed. The mayor said the bridge did **not** collapse."],
    }
    for name, own in texts.items():
        srsly.write_jsonl(tmp_path / f"{name}-train.jsonl", [{"lang": "en", "text": text} for text in own])
    (gold := tmp_path / "gold").mkdir()
    (gold / "own.jsonl").write_text("kept")
    teach.main(tiny_model, tmp_path, gold, tmp_path / "out")
    assert (tmp_path / "out" / "own.jsonl").read_text() == "kept"

    resigned, closed = read_records(tmp_path / "out" / "taught-uds.jsonl")
    assert resigned["spans"] == [{"start": 10, "end": 18, "label": ["CT+"], "main": True}]
    assert closed["spans"] == [{"start": 17, "end": 22, "label": ["CT-"], "cues": [[13, 16]], "main": True}]
    rumour, denial = read_records(tmp_path / "out" / "taught-fnc1.jsonl")
    assert [record["sentences"][0]["roles"] for record in (rumour, denial)] == [["rumour"], ["deny"]]
    (main,) = [span for span in denial["spans"] if span.get("main")]
    assert [denial["text"][a:b] for a, b in [[main["start"], main["end"]], *main["cues"]]] == ["collapse", "not"]
