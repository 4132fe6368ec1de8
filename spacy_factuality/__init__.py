"""Says whether a text presents an event as having happened."""

from contextlib import suppress
from typing import TYPE_CHECKING

from .extensions import register
from .reports import to_rows
from .verdict import Verdict

if TYPE_CHECKING:  # Type checkers know no callable packages.
    from .render.page import render
else:
    from . import render

__all__ = ["Verdict", "register", "render", "to_rows"]

# If other code owns the default names, importing must still work: a component raises unless it has another `attr`.
with suppress(ValueError):
    register()
