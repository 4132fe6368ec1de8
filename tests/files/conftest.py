from pathlib import Path

import pytest

from spacy_factuality.files.articles import Fault, Fields
from spacy_factuality.files.inputs import read_articles
from spacy_factuality.files.sources import find_sources


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Writes a file in an empty folder, and reads it: each article's id, text and fields, then the messages."""
    monkeypatch.chdir(tmp_path)

    def run(name, content=None, encoding="utf-8", format=None, **fields):
        if content is not None:
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        sources = find_sources([Path(name)], format)[0]
        items = [
            str(item)
            if isinstance(item, Fault)
            else (item.id, item.text, item.summary if "ask" in fields else item.fields)
            for item in read_articles(sources, Fields(**fields), encoding)
        ]
        return items + [warning for source in sources for warning in source.warnings]

    return run
