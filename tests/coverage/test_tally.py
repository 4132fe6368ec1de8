from datetime import datetime

from spacy_factuality.coverage.copies import Fingerprint, find_originals, hash_runs
from spacy_factuality.coverage.results import Answer, Report
from spacy_factuality.coverage.tally import tally


def story(stem, length=300):
    return " ".join(f"{stem}{number}" for number in range(length))


def fingerprint(text):
    return Fingerprint(hash_runs(text), [hash_runs(text)])


def originals(*texts):
    return list(find_originals(map(fingerprint, texts)))


def test_a_trimmed_or_retitled_reprint_is_a_copy_and_a_quotation_is_not():
    wire = story("w")
    reprints = [f"OUR HEADLINE\n{wire.upper().replace(' ', ', ')} (Wire)", story("w", 150)]
    others = [f"{story('w', 100)} {story('own')}", story("w", 30)]
    assert originals(wire, *reprints, *others) == [0, 0, 0, 3, 4]


def test_short_and_unspaced_texts_are_compared_too():
    chinese = "市政府今天表示大桥没有倒塌，网上流传的照片是旧照。"
    assert originals("It fell.", "It stood.", "it fell", chinese, f"快讯：{chinese}") == [0, 1, 0, 3, 3]


def test_sides_count_a_reprint_once_unless_it_changes_sides():
    def report(id, day, text, label, score=0.9):
        answers = {"claim": label and Answer(label, score, f"quote of {id}", 0.5)}
        return Report("", id, {}, answers, {"claim": fingerprint(text)}, day and datetime(2024, 1, day))

    wire = story("w")
    (coverage,) = tally(
        [
            report("undated", None, story("u"), "PS-"),
            report("reprint", 2, wire, "CT+"),
            report("corrected", 3, f"{wire} Update: it is false.", "CT-"),
            report("wire", 1, wire, "CT+"),
            report("surest", 4, story("s"), "CT+", 0.99),
            report("unrelated", 1, story("x"), None),
        ]
    )
    assert [(entry.report.id, entry.copy_of) for entry in coverage.entries] == [
        ("wire", None),
        ("reprint", "wire"),
        ("corrected", None),
        ("surest", None),
        ("undated", None),
    ]
    assert [(side.name, len(side.entries), side.distinct, side.best.report.id) for side in coverage.sides] == [
        ("affirms", 3, 2, "surest"),
        ("leaves open", 1, 1, "undated"),
        ("denies", 1, 1, "corrected"),
    ]
    assert coverage.sides[1].leanings == ["1 leaning no"] and coverage.silent == 1
