import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread
from zipfile import ZipFile

import pytest

from spacy_factuality.training.fetch import fetch
from spacy_factuality.training.public import write_public
from spacy_factuality.training.sources import verify


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder that a local server serves, and that holds the table of its own files."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = tmp_path / "site"
    folder.mkdir()
    (folder / "a").write_text("news")
    (folder / "trees").write_text("# comment\n1\tIt\tPRON\n2\tfell\tVERB\n")
    with ZipFile(folder / "c.zip", "w") as archive:
        archive.writestr("repo/data/1/c.xml", "<c/>")
        archive.writestr("repo/other.xml", "<other/>")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        rows = [
            ("one/a.txt", "bytes", b"news", "a"),
            ("b*.conllu", "words", b"It fell", "trees"),
            ("three", "folder", b"<c/>", "c.zip#repo/data"),
        ]
        table = "file\tcovers\tmd5\turl\n"
        for file, covers, content, name in rows:
            table += (
                f"{file}\t{covers}\t{hashlib.md5(content).hexdigest()}\thttp://127.0.0.1:{server.server_port}/{name}\n"
            )
        (folder / "corpora.tsv").write_text(table)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder
        server.shutdown()


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_files_and_archived_folders_are_fetched_once(site, tmp_path, capsys):
    fetch(tmp_path / "corpora", site)
    assert files(tmp_path / "corpora") == ["b.conllu", "one/a.txt", "three/1/c.xml"]
    (tmp_path / "corpora/b.conllu").rename(tmp_path / "corpora/b.mine.conllu")
    verify(tmp_path / "corpora", site)
    capsys.readouterr()
    fetch(tmp_path / "corpora", site)
    assert "Downloading" not in capsys.readouterr().out


def test_a_wrong_or_failed_download_is_not_kept_and_the_rest_go_on(site, tmp_path):
    (site / "a").write_text("changed")
    (site / "trees").unlink()
    with pytest.raises(ValueError, match=r"one/a.txt from .*wrong checksum.*conllu from .*404"):
        fetch(tmp_path / "corpora", site)
    assert files(tmp_path / "corpora") == ["three/1/c.xml"]


def test_conversion_stops_at_a_wrong_or_missing_file(site, tmp_path):
    fetch(tmp_path / "corpora", site)
    (tmp_path / "corpora/one/a.txt").unlink()
    (tmp_path / "corpora/three/1/c.xml").write_text("<changed/>")
    with pytest.raises(ValueError, match="one/a.txt is missing; three has the wrong checksum"):
        write_public(tmp_path / "corpora", tmp_path / "out", site)
    assert not (tmp_path / "out").exists()
