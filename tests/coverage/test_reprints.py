import json

import pytest

from spacy_factuality.coverage import copies
from spacy_factuality.coverage.results import read_reports
from spacy_factuality.coverage.tally import tally

SIGN_UP = "Sign up for our free newsletter to get the top local stories in your inbox every day."
FOOTER = f"{SIGN_UP} All rights reserved. This material may not be published, rewritten or redistributed by anyone."
WIRE = "Police said the dam burst shortly before dawn on Monday. " + " ".join(f"word{number}" for number in range(60))


def record(id, text, quote):
    """As may happen with a model, the footer is the heaviest evidence."""
    evidence = [{"text": SIGN_UP, "weight": 0.6}, {"text": quote, "weight": 0.4}]
    mentions = [{"start": start} for start in range(len(text)) if text.startswith("burst", start)]
    verdict = {"label": "CT+", "score": 0.9, "mentions": mentions, "evidence": evidence}
    return {"version": 1, "id": id, "text": text, "asked": [{"claim": "the dam burst", "verdict": verdict}]}


def brief(number, form="{} " + FOOTER):
    sentence = f"Crew{number} reached town{number} after the dam burst."
    return record(f"brief{number}", form.format(sentence), sentence)


@pytest.fixture
def entries(tmp_path):
    def run(records):
        path = tmp_path / "results.jsonl"
        path.write_text("\n".join(map(json.dumps, records)))
        reports, faults = read_reports(path)
        assert faults == []
        return [(entry.report.id, entry.copy_of) for entry in tally(reports)[0].entries]

    return run


@pytest.mark.parametrize("form", ["{} " + FOOTER, FOOTER + "\n{}", FOOTER + "\n{}\n" + FOOTER.upper()[::-1]])
@pytest.mark.parametrize("count", [2, 50])
def test_a_shared_footer_or_header_is_no_reprint(entries, form, count):
    assert [copy_of for _, copy_of in entries(brief(number, form) for number in range(count))] == [None] * count


def test_fifty_reprints_under_their_own_headlines_are_one_story(entries):
    headlines = [f"Town{number} mourns as dam bursts" for number in range(50)]
    reprints = [record(str(number), f"{line}\n{WIRE} {FOOTER}", line) for number, line in enumerate(headlines)]
    found = entries(item for number, reprint in enumerate(reprints) for item in (reprint, brief(number)))
    assert [copy_of for _, copy_of in found[::2]] == [None] + ["0"] * 49
    assert [copy_of for _, copy_of in found[1::2]] == [None] * 50


def test_a_late_reprint_is_found_with_few_comparisons_an_article(entries, monkeypatch):
    compared, are_copies = [], copies._are_copies
    monkeypatch.setattr(copies, "_are_copies", lambda *pair: compared.append(pair) or are_copies(*pair))
    late = brief(0, "Our own headline\n{} " + FOOTER) | {"id": "late"}
    assert entries([*map(brief, range(300)), late])[-1] == ("late", "brief0")
    assert len(compared) < 300 * 20


def test_articles_with_one_id_are_told_apart(entries):
    same = [brief(number) | {"id": "a"} for number in (1, 2, 2)]
    assert entries(same) == [("a (line 1)", None), ("a (line 2)", None), ("a (line 3)", "a (line 2)")]


def test_other_keys_empty_questions_and_verdicts_without_mentions_are_read(entries):
    records = [
        brief(number) | {"id": id, "checked": [{"claim": "x"}]} for id, number in zip("abc", (1, 2, 1), strict=True)
    ]
    for item in records:
        item["asked"][0]["verdict"]["mentions"] = []
    unasked = brief(3) | {"asked": [], "checked": []}
    assert entries([unasked, *records]) == [("a", None), ("b", None), ("c", "a")]
