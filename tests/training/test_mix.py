"""The data of the bundled models and of the claim reader, from a few texts."""

import pytest
import srsly

from spacy_factuality.corpora.formats import read_records
from spacy_factuality.training import mix, mix_claims

SENTENCES = "The {split} mill did not [close*|CF|not].\nThe {split} mayor [resigned*|F].\n"
DOCUMENT = """==
rumour| Posts [claimed|F] that {split} bridge {number} [fell#1|P|claimed].
deny>1| It did not [fall*#1|CF|not].
@1* CT- {split} bridge {number} [fell*|F]
"""


def article(id, text, **event):
    return {"id": id, "lang": "en", "text": text, "events": [{"description": f"claim of {id[0]}", **event}]}


def marked(id, text):
    span = {"start": text.index("fell"), "end": text.index("fell") + 4, "label": "F", "event": "fall"}
    return {"id": id, "lang": "en", "text": text, "spans": [span], "linked": True}


@pytest.fixture
def folders(tmp_path):
    """Every text names its split. The test split is no gold at all, so reading it raises."""
    written, public = tmp_path / "written", tmp_path / "public"
    written.mkdir()
    public.mkdir()
    for split, suffix in (("train", ""), ("dev", "-dev")):
        documents = "".join(DOCUMENT.format(split=split, number=number) for number in range(3))
        (written / f"en-sentences-news{suffix}.txt").write_text(SENTENCES.format(split=split))
        (written / f"en-documents-news{suffix}.txt").write_text(documents)
        stories = [(story, number) for story, count in zip("abc", (10, 2, 2), strict=True) for number in range(count)]
        corpora = {
            "uds": [marked("1", f"The {split} roof fell. Good.")],
            "ecb": [marked(f"{topic}_{n}", f"In {split} {topic}, wall {n} fell.") for topic in (1, 2) for n in (1, 2)],
            "fnc1": [article(f"{s}:{n}", f"No, {split} {s}.", verdict="CT-", main=True) for s, n in stories],
            "claims": [article(f"fnc1:{'c' if split == 'dev' else 'a'}:0", f"A {split} text.", verdict="CT+")],
            "emergent": [article("e:1", f"A {split} headline", verdict="PS+")],
            "inferes": [article(str(number), f"A {split} premise.", verdict="CT+") for number in range(3)],
        }
        for name, records in corpora.items():
            srsly.write_jsonl(public / f"{name}-{split}.jsonl", records)
            (public / f"{name}-test.jsonl").write_text("{")
    srsly.write_jsonl(written / "claims.jsonl", [article("1", "A train scrap.", absent=True)])
    (written / "en-sentences-news-test.txt").write_text("[open|")
    (tmp_path / "fnc1-roles.tsv").write_text("article\tstart\tend\troles\nb:1\t0\t9\tdeny\n")
    return written, public


def mixed(module, folders, output):
    module.main(*folders, output)
    return {f"{path.parent.name}/{path.stem}": list(read_records(path)) for path in output.glob("*/*")}


def marks(record):
    ranges = [bounds for span in record["spans"] for bounds in [[span["start"], span["end"]], *span.get("cues", [])]]
    return [record["text"][start:end].lower() for start, end in ranges]


@pytest.fixture(autouse=True)
def few_draws(monkeypatch):
    monkeypatch.setattr(mix_claims, "_DRAWN", {"inferes": 2, "written": 5, "strangers": 20})


@pytest.mark.parametrize("module", [mix, mix_claims])
def test_mix_is_repeatable_and_keeps_the_splits_apart(module, folders, tmp_path):
    files = mixed(module, folders, tmp_path / "first")
    assert files == mixed(module, folders, tmp_path / "second")
    for split, other in (("train", "dev"), ("dev", "train")):
        texts = " ".join(record["text"].lower() for name in files if f"-{split}/" in name for record in files[name])
        assert split in texts and other not in texts


def test_tagger_gets_sentences_with_their_marks_and_not_every_third_document(folders, tmp_path):
    files = mixed(mix, folders, tmp_path / "mix")
    documents = files["mentions-train/documents"]
    assert list(map(marks, documents)) == [["claimed", "fell", "claimed"], ["fall", "not"], ["fell"]] * 2
    assert not any("bridge 0" in record["text"] for record in documents)
    assert [record["text"] for record in files["mentions-train/uds"]] == ["The train roof fell."]
    assert list(map(marks, files["mentions-train/recased"])) == [["close", "not"], ["resigned"]]
    (role,) = files["mentions-train/roles"]
    assert (role["text"], role["sentences"][0]["roles"]) == ("No, train", ["deny"])


def test_judge_gets_joined_texts_whose_events_stay_apart_unless_they_share_a_topic(folders, tmp_path):
    files = mixed(mix, folders, tmp_path / "mix")
    assert len(files["verdicts-train/documents"]) == len(files["verdicts-train/joined"]) == 3
    for record in files["verdicts-train/joined"]:
        assert marks(record) == ["claimed", "fell", "claimed", "fall", "not"] * 2
        assert [(event["id"], event["main"]) for event in record["events"]] == [("0:1", False), ("1:1", False)]
        assert [span.get("event") for span in record["spans"]] == [None, "0:1", "0:1", None, "1:1", "1:1"]
    assert [[span["event"] for span in record["spans"]] for record in files["verdicts-train/ecb"]] == [["fall"] * 2] * 2
    assert [record["events"][0]["verdict"] for record in files["verdicts-train/sentences"]] == [["CT-"], ["CT+"]]


def test_reader_gets_no_held_out_story_and_few_articles_of_a_big_one(folders, tmp_path):
    files = mixed(mix_claims, folders, tmp_path / "mix")
    assert [record["id"][0] for record in files["claims-train/fnc1"]] == ["a"] * 8 + ["b"] * 2
    assert [len(files[f"claims-train/{name}"]) for name in ("articles", "inferes", "written")] == [1, 2, 5]


def test_claim_is_absent_only_from_another_storys_article(folders, tmp_path):
    strangers = mixed(mix_claims, folders, tmp_path / "mix")["claims-train/strangers"]
    found = {(r["text"][-2], r["events"][0]["description"][-1], "absent" in r["events"][0]) for r in strangers}
    assert {absent for *_, absent in found} == {False, True}
    assert all(absent == (story != claimed) and "c" not in (story, claimed) for story, claimed, absent in found)
