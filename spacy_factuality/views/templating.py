"""Fills the templates. Every value in them is made printable and escaped."""

import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from .content import MEANINGS, one_line, printable

if TYPE_CHECKING:
    from jinja2 import Environment

_TONES = {"F": "yes", "CT+": "yes", "CF": "no", "CT-": "no", "U": "open", "Uu": "open", "PS+": "maybe", "PS-": "doubt"}


def fill(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined
    from markupsafe import Markup

    environment = Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value,
    )
    environment.globals["MEANINGS"] = MEANINGS
    environment.filters.update(
        tone=_tone, one_line=one_line, percent="{:.0%}".format, thousands="{:,}".format, px="{:.1f}".format
    )
    return environment


def _source(name: str) -> str:
    """An HTML template's line breaks and indents are dropped: within the marked text, they would show."""
    source = (files(__package__) / "templates" / name).read_text(encoding="utf-8")
    return re.sub(r"\n *", "", source) if name.endswith(".html") else source


def _tone(label: str) -> str:
    """The class that gives a label of either kind its colour and its kind of line."""
    return f"fx-{_TONES.get(label, 'plain')}"
