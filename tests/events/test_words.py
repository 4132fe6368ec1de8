import tracemalloc

import numpy as np

from spacy_factuality.events.words import shared_words


def test_shared_words_are_those_of_sets():
    random = np.random.default_rng(0)
    stems = np.concatenate([random.integers(0, 9, 30), random.integers(0, 14, 30)])
    bounds = np.sort(random.integers(0, 31, (20, 2)))
    first, second = ([set(stems[a:b]) - {0} for a, b in own] for own in (bounds, bounds + 30))
    shared, size, other_size = shared_words(stems, bounds, bounds + 30)
    assert shared.tolist() == [[len(a & b) for b in second] for a in first]
    assert (size[:, 0].tolist(), other_size[0].tolist()) == (list(map(len, first)), list(map(len, second)))


def test_shared_words_need_little_memory_for_a_large_vocabulary():
    stems = np.arange(1, 10_001)
    tracemalloc.start()
    try:
        shared_words(stems, np.array([[0, 5]]), np.stack([stems - 1, stems], 1))
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()  # Or it slows every later test.
