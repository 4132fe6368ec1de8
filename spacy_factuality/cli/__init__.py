"""The command line. A command is a function in a file of its own, added to `app` below."""

from typing import Any

import typer
from typer.core import TyperGroup

from ..console import plain_errors
from .annotate import annotate
from .convert import convert
from .download import download
from .evaluate import evaluate
from .summarize import summarize


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        with plain_errors():
            return super().invoke(ctx)


app = typer.Typer(cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _about() -> None:
    """Does a text present an event as having happened?"""


app.command()(annotate)
app.command()(summarize)
app.command()(convert)
app.command()(evaluate)
app.command()(download)


def main() -> None:
    app()
