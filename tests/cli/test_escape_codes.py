import json
import re
import sys
from pathlib import Path

import pytest

# Not a colour: typer strips those from what it prints to a pipe.
CODES = "\x1b]0;title\x07\x9b2J"
SHOWN = r"\x1b]0;title\x07\x9b2J"
ARTICLE = json.dumps({"id": CODES, "outlet": CODES, "text": f"The bridge {CODES} did not collapse."})
ANNOTATE = "annotate --input-format jsonl --keep outlet --ask 'the bridge collapsed'"
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no control codes in names")


def harmless(result):
    assert not re.search("[\x1b\x07\x9b]", result.output)
    return result.output


def test_a_table_shows_codes_as_text(command):
    assert f'"{SHOWN}","{SHOWN}"' in harmless(command(f"{ANNOTATE} --format csv", input=ARTICLE))


def test_printed_json_holds_the_exact_text(command):
    assert json.loads(harmless(command(f"{ANNOTATE} --format jsonl", input=ARTICLE)))["id"] == CODES


@pytest.mark.parametrize("option", ["", "--format csv", "--format html"])
def test_no_view_passes_codes_on(command, option):
    assert "0;title" in harmless(command(f"{ANNOTATE} {option}", input=ARTICLE))
    command(f"{ANNOTATE} -o results.jsonl", input=ARTICLE)
    assert "0;title" in harmless(command(f"summarize results.jsonl {option}"))


def test_an_error_shows_a_records_id_as_text(command):
    Path("gold.jsonl").write_text(json.dumps({"id": CODES, "lang": "qq", "text": "It rained."}))
    assert f"record {SHOWN}" in harmless(command("convert gold.jsonl out.spacy", status=1))


@posix
@pytest.mark.parametrize(
    "line, status, messages",
    [
        ("annotate NAME.jsonl -o NAME.csv", 3, 2),
        ("annotate NAME.txt", 1, 1),
        ("convert NAME.jsonl NAME.spacy", 0, 3),
        ("evaluate MODEL NAME.jsonl", 0, 1),
        ("summarize NAME.txt", 1, 1),
        ("summarize a.jsonl NAME.jsonl", 2, 1),
        ("summarize --NAME", 2, 1),
    ],
)
def test_messages_show_a_file_name_as_text(command, tiny_model, line, status, messages):
    Path(f"{CODES}.jsonl").write_text('{"text": "It fell.", "verdict": "CT+"}\n{"answer": "reject"}')
    result = command(line.replace("NAME", f"'{CODES}'").replace("MODEL", f"'{tiny_model}'"), status=status)
    assert harmless(result).count(SHOWN) == messages
