"""Makes docs/screenshot.png: python docs/screenshot.py. It needs chromium on PATH."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import spacy
import typer

import spacy_factuality

OUTPUT = Path(__file__).with_suffix(".png")
TITLE = "Dam did not burst, says water authority"
TEXT = """\
Posts on social media claimed on Monday that the Harlow dam had burst after a week of rain. Some residents fled to \
higher ground, and police closed the valley road.

Engineers inspected the wall at dawn and found no cracks. "The dam did not burst," the water authority said.

The council may reopen the road on Friday if the river falls. It has yet to publish the engineers' report."""


def main(model: str = "base", output: Path = OUTPUT, height: int = 640) -> None:
    if not shutil.which("chromium"):
        raise SystemExit("There is no chromium on PATH. Install it, for example with `apt-get install chromium`.")
    nlp = spacy.blank("en")
    nlp.add_pipe("factuality", config={"model": model})
    doc = nlp(TEXT)
    print(*map(repr, doc._.factuality_events), sep="\n")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--hide-scrollbars", "--force-device-scale-factor=1.5"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "page.html"
        spacy_factuality.render(doc, page, title=TITLE, max_events=3)
        flags += [f"--user-data-dir={folder}/profile", f"--window-size=1100,{height}", f"--screenshot={output}"]
        subprocess.run(["chromium", *flags, page.as_uri()], check=True, capture_output=True)


if __name__ == "__main__":
    typer.run(main)
