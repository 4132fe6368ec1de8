import os
import sys

import pytest

from spacy_factuality.console import replacing, say

posix = pytest.mark.skipif(sys.platform == "win32", reason="POSIX modes and links")


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_message_is_one_line_of_plain_text(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    say("año\r\n\x1b[2J\x08\u202etxt\udcff")
    assert capsys.readouterr().err == r"año \x1b[2J\x08\u202etxt\udcff" + "\n"


@posix
def test_a_link_to_a_new_file_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to("folder/new")
    with replacing(tmp_path / "link") as draft:
        draft.write_text("new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "folder" / "new").read_text() == "new"


@posix
@pytest.mark.parametrize("target", ["pipe", "link", "."])
def test_only_an_ordinary_file_is_replaced(tmp_path, target):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to(target)
    with pytest.raises(ValueError, match="not a file"), replacing(tmp_path / "link") as draft:
        draft.touch()
    assert (tmp_path / "pipe").is_fifo() and (tmp_path / "link").is_symlink()
