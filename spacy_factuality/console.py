"""How every command reports a fault and writes a file."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

#: The exit status of a command that did its work, but for some bad records.
SOME_BAD = 3


@contextmanager
def plain_errors() -> Iterator[None]:
    """Report bad input on one line, with exit status 1 and no traceback."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (ValueError, OSError) as error:
        message = (
            f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else str(error)
        )
        print("Error:", " ".join(message.splitlines()), file=sys.stderr)
        raise SystemExit(1) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. It takes the place of `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as folder:
        draft = Path(folder) / path.name
        yield draft
        draft.replace(path)
