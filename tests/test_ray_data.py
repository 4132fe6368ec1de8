import json
import os
import signal
from datetime import date, datetime

import pytest
import srsly

from spacy_factuality.reports import to_record

pyarrow = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")

from spacy_factuality.ray_data import Annotator  # noqa: E402

CLAIM = "the bridge collapsed"
TEXTS = [
    "Posts claimed the bridge collapsed. The mayor said the bridge did not collapse.",
    "The mayor resigned on Monday.\nThe mill did not close.",
    "",
    "The mill may close in spring, señor 市长.",
]


def rounded(record):
    """Scores differ in their last digits with the batch."""
    return json.loads(record, parse_float=lambda number: pytest.approx(float(number), abs=1e-3))


def assert_as_in_one_process(row, nlp, claims=()):
    doc = nlp(row["text"])
    record = to_record(doc, asked={claim: nlp.get_pipe("factuality").ask(doc, claim) for claim in claims})
    assert rounded(row["factuality_record"]) == record
    assert (row["factuality"], row["factuality_error"]) == (doc._.factuality, None)
    assert row["factuality_score"] == (doc._.factuality and pytest.approx(doc._.factuality.score, abs=1e-3))


@pytest.fixture
def ray(monkeypatch):
    """A Ray of our own that stays on the loopback interface."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # On every system, this means 127.0.0.1.
    monkeypatch.setenv("RAY_worker_niceness", "0")  # Or the workers starve on a busy machine.
    ray = pytest.importorskip("ray")
    monkeypatch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
    # With the dashboard and statistics off, Ray still starts their process, which asks cloud metadata addresses.
    monkeypatch.setattr("ray._private.services.start_api_server", lambda *args, **settings: ("", None))
    try:
        ray.init("local", num_cpus=2, num_gpus=0, include_dashboard=False, object_store_memory=100 * 2**20)
        assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
        yield ray
    finally:
        ray.shutdown()


def test_ray_gives_the_results_of_one_process_though_an_actor_is_killed(ray, nlp, tiny_model, tmp_path):
    class Doomed(Annotator):
        """The first actor dies in its second batch, after doing the work."""

        def __init__(self, **settings):
            super().__init__(**settings)
            self.batches = 0
            with (tmp_path / "loads").open("a") as loads:
                print(os.getpid(), file=loads)

        def __call__(self, batch):
            table = super().__call__(batch)
            self.batches += 1
            if self.batches == 2 and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return table

    rows = [{"id": number, "text": text} for number, text in enumerate([*TEXTS, None] * 4)]
    parquet.write_table(pyarrow.Table.from_pylist(rows[:10]), tmp_path / "in.parquet")
    srsly.write_jsonl(tmp_path / "in.jsonl", rows[10:])
    articles = ray.data.read_parquet(str(tmp_path / "in.parquet")).union(ray.data.read_json(str(tmp_path / "in.jsonl")))
    dates = {"day": date(2024, 3, 31), "time": datetime(2024, 3, 31, 21, 30)}
    articles = articles.map(lambda row: row | dates)
    results = articles.map_batches(
        Doomed,
        fn_constructor_kwargs={"model": tiny_model, "ask": [CLAIM]},
        batch_format="pyarrow",
        batch_size=4,
        compute=ray.data.ActorPoolStrategy(size=1),
        num_cpus=1,
    ).materialize()
    results.write_parquet(str(tmp_path / "parquet"))
    results.write_json(str(tmp_path / "jsonl"), date_format="iso")

    assert (tmp_path / "killed").exists()
    assert len((tmp_path / "loads").read_text().split()) == 2
    lines = [row for path in (tmp_path / "jsonl").iterdir() for row in srsly.read_jsonl(path)]
    assert all(row["day"].startswith("2024-03-31") and row["time"].startswith("2024-03-31T21:30") for row in lines)
    assert parquet.read_table(tmp_path / "parquet").schema.field("day").type == pyarrow.date32()
    for written in (parquet.read_table(tmp_path / "parquet").to_pylist(), lines):
        written.sort(key=lambda row: row["id"])
        assert [{"id": row["id"], "text": row["text"]} for row in written] == rows
        for row in written:
            if row["text"] is None:
                assert "holds nothing" in row["factuality_error"] and row["factuality_record"] is None
            else:
                assert_as_in_one_process(row, nlp, [CLAIM])


def test_bad_rows_are_reported_and_the_rest_go_on(nlp, tiny_model):
    annotator = Annotator(model=tiny_model)
    component = annotator.annotator.component
    annotate = component._annotate
    component._annotate = lambda docs: 1 / all(doc.text != "poison" for doc in docs) and annotate(docs)
    rows = annotator({"text": [TEXTS[0], None, "a " * 500_001, TEXTS[1], "poison"]}).to_pylist()
    assert "must hold a string" in rows[1]["factuality_error"]
    assert "the limit is 1,000,000" in rows[2]["factuality_error"]
    assert "ZeroDivisionError" in rows[4]["factuality_error"]
    for row in (rows[0], rows[3]):
        assert_as_in_one_process(row, nlp)


def test_batches_share_one_schema(tiny_model):
    annotator = Annotator(model=tiny_model, text_field="body", ask=CLAIM)
    schema = pyarrow.schema({"body": pyarrow.string()})
    assert len({annotator(pyarrow.table([texts], schema=schema)).schema for texts in (TEXTS, [None], [""], [])}) == 1


def test_an_actor_forgets_the_words_of_earlier_batches(tiny_model, monkeypatch):
    annotator = Annotator(model=tiny_model, ask=CLAIM)
    component = annotator.annotator.component
    monkeypatch.setattr("spacy_factuality.batch.annotator._MAX_WORDS", len(component.nlp.vocab.strings) + 50)
    for batch in range(3):
        annotator({"text": [" ".join(f"word{batch}x{number}" for number in range(60))]})
    assert "word2x0" in component.nlp.vocab.strings
    assert "word1x0" not in {*component.nlp.vocab.strings, *component.inner.vocab.strings}


def test_claims_go_to_the_reader_that_is_named(bert_model, tiny_reader):
    annotator = Annotator(model=bert_model, runtime="torch", reader=tiny_reader, ask=[CLAIM, "the mill closed"])
    records = map(json.loads, annotator({"text": TEXTS[:2]})["factuality_record"].to_pylist())
    labels = [[answer["verdict"] and answer["verdict"]["label"] for answer in record["asked"]] for record in records]
    assert labels == [["CT-", None], [None, "CT-"]]


def test_claims_get_the_answers_of_ask(nlp, tiny_model):
    rows = Annotator(model=tiny_model, ask=[CLAIM])({"text": TEXTS}).to_pylist()
    assert len(rows) == len(TEXTS)
    for row in rows:
        assert_as_in_one_process(row, nlp, [CLAIM])


def test_wrong_settings_stop_the_job(tiny_model):
    with pytest.raises(ValueError, match="no factuality model 'big'"):
        Annotator(model="big")
    annotator = Annotator(model=tiny_model)
    with pytest.raises(ValueError, match=r"Set text_field to one of \['body'\]"):
        annotator({"body": TEXTS})
    with pytest.raises(ValueError, match="already has the columns"):
        annotator(annotator({"text": TEXTS}))
