import pytest

from spacy_factuality.training.fact_splits import DEV_TEXTS, split_fact

SHARED = 'Los vecinos del puerto <event factuality="F">esperan</event> noticias nuevas.'
OWN = 'Sin la huelga, Ana <event factuality="U">habría</event> <event factuality="U">venido</event> ayer.'


@pytest.fixture
def splits(tmp_path):
    pytest.importorskip("conllu")
    texts = f'<text id="a">{SHARED}\n{OWN}</text><text id="{DEV_TEXTS[0]}">{OWN}</text>'
    (tmp_path / "train").write_text(f"<t>{texts}</t>", encoding="utf-8")
    (tmp_path / "test").write_text(f'<t><text id="b">{SHARED}</text></t>', encoding="utf-8")
    (tmp_path / "ud").write_text("1\tsin\t_\tADP\t_\t_\t0\t_\t_\t_\n2\tayer\t_\tADV\t_\t_\t1\t_\t_\t_\n")
    return {
        name: record for name, (record,) in split_fact(tmp_path / "train", tmp_path / "test", [tmp_path / "ud"]).items()
    }


def test_a_sentence_of_the_test_set_is_left_out_of_training(splits):
    assert splits["train"]["text"] == "Sin la huelga, Ana habría venido ayer."
    assert len(splits["test"]["spans"]) == 1


def test_possible_nouns_are_unlabelled_except_in_the_test_set(splits):
    for record in (splits["train"], splits["dev"]):
        assert [record["text"][start:end] for start, end in record["unlabelled"]] == ["huelga"]
    assert "unlabelled" not in splits["test"]


def test_a_past_counterfactual_allows_any_label_in_train_only(splits):
    assert [span["label"] for span in splits["train"]["spans"]] == [["U", "CF", "F"]] * 2
    assert [span["label"] for span in splits["dev"]["spans"]] == ["U"] * 2
