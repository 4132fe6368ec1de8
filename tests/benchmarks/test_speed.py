import importlib
import json
import sys
from pathlib import Path

import pytest
import srsly

from spacy_factuality.text.layout import get_layout

TEXTS = [
    "Posts claimed the bridge collapsed. The mayor said the bridge did not collapse.",
    "Posts claimed the bridge collapsed. The mill may close in spring.",
    "The mayor resigned on Monday.\nThe mill did not close.",
]


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module


@pytest.fixture
def articles(tmp_path):
    srsly.write_jsonl(tmp_path / "gold.jsonl", [{"text": text, "spans": []} for text in TEXTS])
    return tmp_path / "gold.jsonl"


def test_no_timed_text_warms_up_and_no_sentence_of_the_long_text_repeats(benchmark, articles, nlp):
    workload = benchmark("workload").make_workload(articles, 1000, 500)
    assert sorted(workload["timed"] + workload["warm_up"]) == sorted(TEXTS)
    doc = nlp.make_doc("\n\n".join(workload["long"]))
    sentences = [doc[start:end].text for start, end in get_layout(doc).sentences.tolist()]
    assert len(set(sentences)) == len(sentences)
    assert 500 <= len(doc.text.split()) < 520


def test_ratios_are_held_against_their_targets(benchmark):
    rates = {"base": 2000, "paper": 80, "encoder": 4000, "small": 9000}
    measured = {name: {"words_a_second": rate, "start_up_seconds": 1, "peak_mb": 1} for name, rate in rates.items()}
    report = benchmark("report").report(measured, {"all": TEXTS, "timed": TEXTS})
    assert "| base / paper | 25.00 | 20 | yes |" in report and "| base / encoder | 0.50 | 0.8 | no |" in report
    assert "negspacy" not in report


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_a_system_is_measured_though_another_fails(benchmark, articles, tiny_model, tmp_path, capsys):
    settings = {"long_words": 300, "stream_seconds": 0.01, "small": tiny_model, "output": tmp_path / "speed.json"}
    with pytest.raises(ValueError, match="negspacy failed"):
        benchmark("speed").main(articles, "negspacy,small", peer_python="false", **settings)
    small = json.loads(settings["output"].read_text())["small"]
    assert small["long"]["end"] and small["long"]["peak_mb"] >= small["peak_mb"] > 100
    assert len(small["stream"]["quarters_mb"]) == 4
    assert f"| small | {small['words_a_second']:,.0f} |" in capsys.readouterr().out
