import html
import json
import os
import re
import shutil
import subprocess

import pytest

from spacy_factuality.views import html as pages

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")

MARKUP = '<img src=x onerror="document.title=1"> & </div><script>document.title=1</script>'
PROBE = """<script>addEventListener("load", () => {
  const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
  const drawn = (node, side) => getComputedStyle(node, side).content.replaceAll('"', "");
  document.body.textContent = JSON.stringify({
    title: document.title,
    texts: all(".fx-text", node => node.innerText),
    headings: all("h2", node => node.innerText),
    foreign: all("img, script, link, iframe, [onerror]", node => node.tagName),
    signs: all("article:first-child mark [data-label], article:first-child mark [data-number]",
               node => drawn(node, "::before").replace("none", "") + drawn(node, "::after")),
    lines: all("mark", node => getComputedStyle(node).borderBottomStyle),
    cues: all(".fx-text .fx-cue", node => [node.innerText, getComputedStyle(node).fontStyle]),
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  });
})</script>"""


def test_browser_shows_the_text_unchanged_with_labels_that_need_no_colour(overlapping, labelled, tmp_path):
    marked_up = labelled(f"{MARKUP} fell.\n\n{'x' * 300}", (MARKUP, "CF", "<img"))
    articles = pages.article(overlapping) + pages.article(marked_up, title=MARKUP, asked={MARKUP: None})
    path = tmp_path / "page.html"
    path.write_text(pages.page_start("</title>" + MARKUP) + articles + pages.page_end() + PROBE, "utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --window-size=500,800 --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", path.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=90).stdout
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1]))

    assert seen["texts"] == [overlapping.text, marked_up.text]
    assert (seen["title"], seen["headings"]) == ("</title>" + MARKUP, [MARKUP])
    assert seen["foreign"] == ["SCRIPT"]  # The probe itself.
    assert seen["signs"] == ["[1", "[2", "]2", "F", "[3", "]1", "CF", "]3", "U", "F"]
    assert set(seen["lines"]) == {"solid", "double", "dashed"}
    assert seen["cues"] == [["No", "italic"], ["<img", "italic"]]
    assert seen["overflow"] == 0
