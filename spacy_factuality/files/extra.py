"""What the readers of the `files` extra share."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(kind: str) -> Iterator[None]:
    """Around the imports of a reader."""
    try:
        yield
    except ImportError as error:
        raise ValueError(f"Reading {kind} needs an extra ({error}): pip install 'spacy-factuality[files]'") from None
