"""Where a command may write."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..console import CONTROLS
from .lines import STDIN


def output_format(output: Path | None, given: str | None, known: tuple[str, ...]) -> str:
    """The format that was asked for, else that of the output's suffix, else the view for a terminal."""
    if output is None:
        return given or "view"
    suffix = output.suffix.lower().removeprefix(".")
    if given and suffix in known and suffix != given:
        raise ValueError(f"--format {given} does not fit the name {output}. Change one of them.")
    if not given and suffix not in known:
        raise ValueError(
            f"Cannot tell a format from the name {output}. End it in .{', .'.join(known)}, or add --format."
        )
    return given or suffix


def protect_inputs(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the inputs under any name, or that is no ordinary file."""
    if not output.exists():
        return
    if not output.is_file():
        raise ValueError(f"{output} is not a file. Name a file, or leave --output out to print the results.")
    for path in inputs:
        with suppress(OSError):
            if os.path.samestat(output.stat(), os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat()):
                break
    else:
        return
    raise ValueError(f"{output} is also an input. Write to another file.")


def print_all(pieces: Iterable[str], format: str) -> None:
    """Data is UTF-8 wherever it goes. A view is in the terminal's own encoding."""
    for piece in pieces:
        if format == "jsonl":  # JSON allows the control codes from 127 up as they are, and a terminal obeys them.
            piece = CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", piece)
        sys.stdout.buffer.write(piece.encode(sys.stdout.encoding if format == "view" else "utf-8", "replace"))
        sys.stdout.buffer.flush()


def write_text(path: Path, pieces: Iterable[str], format: str) -> None:
    # Excel reads CSV as UTF-8 only after a byte-order mark.
    with path.open("w", encoding="utf-8-sig" if format == "csv" else "utf-8", newline="") as file:
        file.writelines(pieces)
