import io
import json
import tarfile
from hashlib import md5
from pathlib import Path

import pytest
import srsly

from spacy_factuality.corpora.articles import read_articles
from spacy_factuality.corpora.claims import read_claims
from spacy_factuality.corpora.emergent import read_headlines, read_test_claims
from spacy_factuality.corpora.inferes import read_inferes
from spacy_factuality.corpora.records import check_record
from spacy_factuality.results.labels import VERDICT_LABELS

RANGES = ("evidence", "affirmed_by", "denied_by")
ASSETS = Path(__file__).parents[2] / "assets"
POLNEAR = "The vote failed.\n\nSo “they” said."
CEC = "<Body><Title>大坝 决堤</Title><Content><Paragraph>\n <Event>官方</Event>否认。</Paragraph></Content></Body>"
HEADLINES = """claimId,claimHeadline,articleHeadline,articleHeadlineStance
1,The dam burst,Dam bursts – “at last”,for
1,The dam burst,Dam holds,against
1,The dam burst,Dam may have burst,observing
1,The dam burst, ,for
2,The mill closed,Mill shuts,for
"""


def write(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
            continue
        with tarfile.open(path, "w:gz") as archive:
            for member, text in content.items():
                entry = tarfile.TarInfo(member)
                entry.size = len(text.encode())
                archive.addfile(entry, io.BytesIO(text.encode()))


def name_of(text):
    return md5(text.encode()).hexdigest()[:8]


def outline(records):
    """Of checked records with one event each."""
    events = ((record["text"], *record["events"]) for record in map(check_record, records))
    return [(text, event["description"], event.get("absent") or event["verdict"]) for text, event in events]


@pytest.fixture
def corpora(tmp_path):
    """Each corpus with a training article or two. FNC-1 and PolNeAR have one of another split too."""
    openpyxl = pytest.importorskip("openpyxl")
    story = {"story": "s", "split": "train", "bodies_file": "bodies.csv", "event": "it burst", "labels": {"4": "CT-"}}
    files = {
        "stories": f"{json.dumps(story)}\n{json.dumps(story | {'split': 'test', 'labels': {'5': 'CT+'}})}",
        "fnc1/bodies.csv": "Body ID,articleBody\n4,A hoax. Read more\n5,Held out\n",
        "ecbplus/ECBplus_coreference_sentences.csv": "Topic,File,Sentence Number\n1,1ecb,0\n",
        "ecbplus/ECB+/1/1_1ecb.xml": '<D><token t_id="1" sentence="0">Fire</token><Markables/><Relations/></D>',
        "fact/trainFACT2019.xml": '<root><text id="7">Llovió ayer.</text></root>',
        "polnear/polnear.tar.gz": {"p/data/train/text/a.txt": POLNEAR, "p/data/test/text/b.txt": "Held out"},
        "cec/cec.tar.gz": {"c/CEC/地震/a.xml": CEC, "c/README.md": "No article"},
    }
    write(tmp_path, files)
    (tmp_path / "news_es").mkdir()
    for split in ("train", "development"):
        book = openpyxl.Workbook()
        book.active.append(["Id", "Text"])
        book.active.append([9, f"Noticia de {split}"])
        book.save(tmp_path / "news_es" / f"{split}.xlsx")
    return tmp_path


def test_training_articles_go_by_the_names_that_claims_use(corpora):
    assert read_articles(corpora, corpora / "stories") == {
        "fnc1:s:4": "A hoax. Read more",
        "ecb:1_1ecb": "Fire",
        "fact:7": "Llovió ayer.",
        f"polnear:{name_of(POLNEAR)}": POLNEAR,
        "news_es:train-1": "Noticia de train",
        "news_es:development-1": "Noticia de development",
        f"cec:{name_of(CEC)}": "大坝决堤\n官方否认。",
    }


def test_claims_are_joined_to_the_labelled_part_of_their_article(corpora):
    claims = [
        {"claim": "it burst", "verdict": "CT-", "evidence": [[0, 7]], "disputed": True},
        {"claim": "it rained", "verdict": None},
    ]
    line = {"article": "fnc1:s:4", "end": 7, "lang": "en", "split": "dev", "claims": claims}
    write(corpora, {"claims/fnc1.jsonl": json.dumps(line), "claims/README.md": "No claims"})
    (record,) = read_claims(corpora / "claims", corpora, corpora / "stories")
    assert (record["text"], record["split"]) == ("A hoax.", "dev")
    assert check_record(record)["events"] == [
        {"description": "it burst", "verdict": "CT-", "evidence": [[0, 7]], "disputed": True},
        {"description": "it rained", "absent": True, "disputed": False},
    ]


def test_emergent_gives_the_headlines_of_the_listed_claims(tmp_path):
    write(tmp_path, {"url-versions-2015-06-14-clean.csv": HEADLINES, "ids": "1\n"})
    assert outline(read_headlines(tmp_path, tmp_path / "ids")) == [
        ("Dam bursts – “at last”", "The dam burst", "CT+"),
        ("Dam holds", "The dam burst", "CT-"),
        ("Dam may have burst", "The dam burst", ["PS+", "Uu"]),
    ]


@pytest.mark.parametrize(
    ("stances", "verdicts"),
    [
        (["DAM BURSTS - 'at last',agree"], ["CT+"]),
        (["Dam bursts at last,disagree"], ["CT-"]),
        (["Dam holds,agree"], ["CT-"]),
        (["Dam holds,disagree"], ["CT+"]),
        (["Dam holds,agree", "Dam holds,discuss", "Dam bursts at last,discuss"], ["PS+"]),
        (["Mill shuts,unrelated", "Dam may have burst,agree", "Unknown,agree"], []),
    ],
)
def test_emergent_joins_an_article_to_a_claim_through_headlines(tmp_path, stances, verdicts):
    files = {
        "url-versions-2015-06-14-clean.csv": HEADLINES,
        "competition_test_stances.csv": "Body ID,Headline,Stance\n" + "".join(f"4,{row}\n" for row in stances),
        "competition_test_bodies.csv": "Body ID,articleBody\n4,Water rose.\n",
    }
    write(tmp_path, files)
    assert outline(read_test_claims(tmp_path, tmp_path)) == [("Water rose.", "The dam burst", v) for v in verdicts]


def test_inferes_allows_each_verdict_that_its_label_may_mean(tmp_path):
    rows = ["Cayó,ent", "No cayó,cnt", "Llovió,neutral"]
    write(tmp_path, {"a.csv": "ID,Premise,Hypothesis,Label\n" + "".join(f'1,"Cayó, sí",{row}\n' for row in rows)})
    assert outline(read_inferes(tmp_path / "a.csv")) == [
        ("Cayó, sí", "Cayó", ["CT+", "PS+"]),
        ("Cayó, sí", "No cayó", ["CT-", "PS-"]),
        ("Cayó, sí", "Llovió", True),
    ]


@pytest.mark.parametrize("corpus", ["cec", "ecb", "fact", "fnc1", "news_es", "polnear"])
def test_our_claims_are_well_formed(corpus):
    articles = list(srsly.read_jsonl(ASSETS / "claims" / f"{corpus}.jsonl"))
    assert len({article["article"] for article in articles}) == len(articles)
    assert {article["split"] for article in articles} == {"train", "dev"}
    for article in articles:
        name, claims = article["article"], article["claims"]
        assert set(article) == {"article", "end", "lang", "split", "claims"} and name.startswith(f"{corpus}:")
        assert article["lang"] == {"cec": "zh", "fact": "es", "news_es": "es"}.get(corpus, "en"), name
        assert len({claim["claim"] for claim in claims}) == len(claims) > 0, name
        for claim in claims:
            assert set(claim) - {"claim", "kind", "verdict", "disputed", "round"} <= set(RANGES), name
            assert 0 < len(claim["claim"].strip()) <= 1000, name
            assert claim["verdict"] in (*VERDICT_LABELS, None), name
            assert claim.get("evidence") if claim["verdict"] else not claim.get("disputed"), name
            for key in RANGES:
                assert all(0 <= start < end <= article["end"] for start, end in claim.get(key, [])), name


def test_our_claims_are_on_fnc1s_training_stories_and_no_story_is_in_both_splits():
    stories = [story for story in srsly.read_jsonl(ASSETS / "fnc1-stories.jsonl") if story["split"] == "train"]
    known = {f"fnc1:{story['story']}:{body}": story["story"] for story in stories for body in story["labels"]}
    splits = {(known[line["article"]], line["split"]) for line in srsly.read_jsonl(ASSETS / "claims/fnc1.jsonl")}
    assert len(splits) == len(dict(splits))
