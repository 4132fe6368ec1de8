"""Says whether a text presents an event as having happened."""

from contextlib import suppress

from .reports import to_rows
from .results.extensions import register
from .results.verdict import Verdict
from .views.page import render

__all__ = ["Verdict", "register", "render", "to_rows"]

# If other code owns the default names, importing must still work: a component raises unless it has another `attr`.
with suppress(ValueError):
    register()
