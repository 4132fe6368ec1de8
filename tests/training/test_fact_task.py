import hashlib
import json
import re
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train

from spacy_factuality.training.evaluation import evaluate, load_pipeline
from spacy_factuality.training.fact_splits import DEV_TEXTS
from spacy_factuality.training.fact_task import answer, compare, prepare
from spacy_factuality.training.reader import read_gold

CONFIGS = Path(__file__).parents[2] / "configs"
LABELLED = (
    'Ana <event factuality="F">llegó</event> ayer.\nLuis no <event factuality="CF">vino</event>.\n'
    'Eva <event factuality="U">saldrá</event> tras la <event factuality="F" type="noun">cena</event>y el baile.'
)
NUMBERED = "Ana/1 llegó/2 ayer/3 ./4\nLuis/5 no/6 vino/7 ./8\nEva/9 saldrá/10 tras/11 la/12"


def write(path, *texts):
    path.parent.mkdir(exist_ok=True)
    path.write_text("<t>" + "".join(f'<text id="{name}">{text}</text>' for name, text in texts) + "</t>", "utf-8")
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Tiny files of FACT's formats, and the training data that is made of them."""
    folder = tmp_path_factory.mktemp("fact")
    files = [
        write(folder / "fact/trainFACT2019.xml", ("a", LABELLED), (DEV_TEXTS[0], LABELLED)),
        write(folder / "fact/FACT2020test_task1.xml", ("b", '<event factuality="F">Llueve</event>.')),
    ]
    rows = [f"fact/{file.name}\tbytes\t{hashlib.md5(file.read_bytes()).hexdigest()}\t-" for file in files]
    (folder / "corpora.tsv").write_text("\n".join(["file\tcovers\tmd5\turl", *rows, "other/absent\tbytes\t0\t-"]))
    numbers = iter(range(1, 5))
    unlabelled = re.sub(r'factuality="\w+"', lambda _: f'factuality="" id="e{next(numbers)}"', LABELLED)
    write(folder / "task1.xml", ("b", unlabelled))
    write(folder / "task2.xml", ("c", NUMBERED))
    prepare(folder, folder, assets=folder)
    return folder


def fit(folder, config, name, steps, overrides):
    paths = {"paths.train": str(folder / "train.jsonl"), "paths.dev": str(folder / "dev.jsonl")}
    length = {"training.max_steps": steps, "training.eval_frequency": steps}
    rate = {"training.optimizer.learn_rate.initial_rate": 0.02, "training.optimizer.learn_rate.warmup_steps": 1}
    train(CONFIGS / config, folder / name, overrides=paths | length | rate | overrides)
    return str(folder / name / "model-last")


@pytest.fixture(scope="module")
def network(folder):
    return fit(folder, "fact-giudice.cfg", "network", 40, {"vars.dropout": 0.0})


def test_training_data_holds_the_published_gold_and_nothing_else(folder):
    (record,) = map(json.loads, (folder / "train.jsonl").read_text().splitlines())
    assert [span["label"] for span in record["spans"]] == ["F", "CF", "U", "F"] and "unlabelled" not in record
    assert len((folder / "train-sentences.jsonl").read_text().splitlines()) == 3


def test_the_network_answers_task_1_and_cannot_find_events(folder, network, tmp_path):
    answer(network, folder / "task1.xml", tmp_path / "one.csv")
    assert (tmp_path / "one.csv").read_text() == "e1,F\ne2,CF\ne3,U\ne4,F\n"
    with pytest.raises(ValueError, match="cannot find them"):
        answer(network, folder / "task2.xml", tmp_path / "two.csv")
    assert not (tmp_path / "two.csv").exists()


def test_the_event_flag_follows_the_targets_of_factuality(network):
    nlp = spacy.blank("es")
    nlp.add_pipe("factuality", config={"model": network, "targets": "ents"})
    doc = nlp.make_doc("Ana llegó ayer.\nLuis no vino.")
    doc.set_ents([doc.char_span(4, 9, "EVENT"), doc.char_span(24, 28, "EVENT")])
    assert [span.label_ for span in nlp(doc).spans["factuality"]] == ["F", "CF"]


def test_without_the_event_flag_the_network_answers_task_2(folder, tmp_path):
    model = fit(folder, "fact-giudice.cfg", "finder", 60, {"vars.dropout": 0.0, "vars.targets": None})
    answer(model, folder / "task2.xml", tmp_path / "two.csv")
    assert (tmp_path / "two.csv").read_text() == "2\n7\n10\n"
    nlp = load_pipeline(model)
    assert evaluate(nlp, list(read_gold(folder / "dev.jsonl", nlp)))["mention_found_f"] == 1


def test_the_transformers_config_trains(folder, tiny_bert):
    encoder = {"name": tiny_bert, "revision": None, "width": 16}
    overrides = {f"components.token_factuality.model.tok2vec.{key}": value for key, value in encoder.items()}
    meta = json.loads(Path(fit(folder, "fact-transformer.cfg", "transformer", 2, overrides), "meta.json").read_text())
    assert meta["performance"]["token_factuality_loss"] > 0


def test_a_labelled_file_is_no_task(folder, tmp_path):
    with pytest.raises(ValueError, match="not a task's file"):
        answer("base", folder / "fact/trainFACT2019.xml", tmp_path / "answers.csv")


def scores(folder, tmp_path, answers):
    (tmp_path / "gold.csv").write_text("e1, F\ne2, CF\ne3, U\ne4, u\n")
    (tmp_path / "own.csv").write_text(answers)
    compare(folder / "task1.xml", tmp_path / "gold.csv", [f"Own={tmp_path / 'own.csv'}"])


def test_scores_for_verbs_for_all_events_and_with_the_stray_label_as_a_class(folder, tmp_path, capsys):
    scores(folder, tmp_path, "e1,F\ne2,F\ne3,U\ne4,U\n")
    cells = [cell.strip() for cell in capsys.readouterr().out.splitlines()[-1].strip("|").split("|")]
    # F1 is 2/3 for F, 0 for CF and 1 for U. As a fourth class, "u" gets 0 and brings U down to 2/3.
    assert cells == ["Own", "55.6", "66.7", "55.6", "75.0", "33.3"]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("e1,F\n", "no answer for 3 of the task's events, such as e2"),
        ("e1,F\ne1,F\n", "line 2: Each line needs another"),
        ("e1,maybe\n", "line 1: 'MAYBE' is not a FACT label"),
    ],
)
def test_a_faulty_answer_file_is_refused(folder, tmp_path, answers, message):
    with pytest.raises(ValueError, match=message):
        scores(folder, tmp_path, answers)
