import numpy as np

from spacy_factuality.encoders.character_windows import _ALPHABET, make_windows


def spell(texts, words, window):
    """Each window as text, with the token flag as upper case and nothing as an underscore."""
    bounds = [np.array(own, int).reshape(-1, 2) for own in words]
    windows = make_windows(texts, bounds, np.zeros(sum(map(len, bounds))), window)
    letters = np.array([(_ALPHABET + "@#")[row.argmax()] if row.any() else "_" for row in windows.flags])[windows.rows]
    return ["".join(row) for row in np.where(windows.in_word, np.char.upper(letters), letters)]


def test_the_papers_example():
    assert spell(["Lorem ipsum dolor sit amet, consectetur"], [[22, 26]], 14) == [" sit AMET, con"]


def test_a_window_never_reaches_into_another_text():
    assert spell(["no fue", "", "vino"], [[3, 6], [], [0, 4]], 8) == ["o FUE___", "__VINO__"]


def test_an_overlong_word_keeps_its_middle():
    assert spell(["abcdefgh"], [[0, 8]], 4) == ["CDEF"]


def test_case_and_accent_are_flags_beside_the_letter():
    windows = make_windows(["aÁá水€"], [np.array([[0, 5]])], np.zeros(1), 5)
    other_letter, other_sign, upper, accent = range(len(_ALPHABET), len(_ALPHABET) + 4)
    flags = [np.flatnonzero(row).tolist() for row in windows.flags[windows.rows[0]]]
    assert flags == [[0], [0, upper, accent], [0, accent], [other_letter], [other_sign]]
