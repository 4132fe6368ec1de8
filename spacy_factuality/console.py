"""How every command speaks to its user and writes a file."""

import os
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tqdm import tqdm

#: The exit status of a command that did its work, but for some bad records.
SOME_BAD = 3

#: Control codes but tabs and line ends, and lone surrogates.
CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]|\r(?!\n)")
_DIRECTIONS = re.compile(r"[\u202a-\u202e\u2066-\u2069]")


def spelt_out(text: str, characters: re.Pattern[str] = CONTROLS) -> str:
    r"""The text with those characters written as in Python: the escape code is `\x1b`."""
    return characters.sub(lambda match: ascii(match[0])[1:-1], text)


def safe_line(message: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return spelt_out(spelt_out(" ".join(message.splitlines())), _DIRECTIONS)


def say(message: str) -> None:
    """Print a line to standard error, above any progress bar. It may quote users' texts, ids and file names."""
    if sys.stderr.isatty():
        tqdm.write(safe_line(message), file=sys.stderr)
    else:
        print(safe_line(message), file=sys.stderr)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Report a warning on one line, and bad input on one line with exit status 1 and no traceback."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
            yield
    except BrokenPipeError:
        raise
    except (ValueError, OSError) as error:
        message = (
            f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else str(error)
        )
        say(f"Error: {message}")
        raise SystemExit(1) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. Only if the block ends well does it take the place, and the permissions, of `path`.

    A symbolic link stays, and its target is replaced.
    """
    target = Path(os.path.realpath(path))
    if os.path.lexists(target) and not target.is_file():
        raise ValueError(f"{path} is not a file. Name a file to write.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".draft-") as folder:
        draft = Path(folder) / path.name
        yield draft
        if target.exists():
            if sys.platform != "win32":
                with suppress(OSError):  # Only a member may give a file to a group.
                    os.chown(draft, -1, target.stat().st_gid)
            shutil.copymode(target, draft)
        draft.replace(target)
