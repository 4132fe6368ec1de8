import multiprocessing

import pytest
import torch


@pytest.fixture
def two_threads():
    """A forked child hangs only if its parent has used a thread pool."""
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    torch.ones(1 << 20).exp()
    yield
    torch.set_num_threads(before)


@pytest.fixture
def start_method(monkeypatch):
    def use(method):
        if method not in multiprocessing.get_all_start_methods():
            pytest.skip(f"This system has no {method}.")
        monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))

    return use


@pytest.mark.parametrize("warm", [False, True])
def test_forked_processes_give_the_same_results(any_nlp, texts, warm, two_threads, start_method, assert_same):
    start_method("fork")
    if warm:
        any_nlp(texts[0])
    assert_same(any_nlp.pipe(texts, n_process=2, batch_size=3), any_nlp.pipe(texts))


def test_spawned_processes_give_the_same_results(make_nlp, bert_model, tiny_reader, texts, start_method, assert_same):
    start_method("spawn")
    nlp = make_nlp(model=bert_model, reader=tiny_reader)
    expected = list(nlp.pipe(texts))
    nlp.get_pipe("factuality").ask(expected[0], "the bridge collapsed")
    assert_same(nlp.pipe(texts, n_process=2, batch_size=3), expected)
