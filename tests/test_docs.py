"""Runs the manual's Python blocks, but for those that follow `<!-- not run: reason -->`."""

import re
import shutil
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(
    r"(?P<skip><!-- not run: \S[^\n]*-->\s*)?^(?P<fence> *```)python\n(?P<code>.*?)^(?P=fence)$", re.M | re.S
)


def blocks(markdown):
    """Each block, padded so that a traceback gives its line in the page."""
    found = (match for match in BLOCK.finditer(markdown) if not match["skip"])
    return ["\n" * markdown.count("\n", 0, match.start("code")) + textwrap.dedent(match["code"]) for match in found]


PAGES = {page: blocks(page.read_text("utf-8")) for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def test_only_unmarked_python_blocks_are_taken():
    page = "<!-- not run: slow -->\n```python\na\n```\n```sh\nb\n```\n- item\n  ```python\n  c\n  ```\n"
    assert blocks(page) == ["\n" * 9 + "c\n"]


def test_examples_assert_what_they_show():
    assert not [page.name for page, codes in PAGES.items() if any("print(" in code for code in codes)]


@pytest.mark.parametrize("page", [page for page in PAGES if PAGES[page]], ids=lambda page: page.name)
def test_page_runs(page, shared_encoders, tmp_path, monkeypatch):
    for folder in ("assets/starter", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for code in PAGES[page]:
        exec(compile(code, page, "exec"), namespace)
