"""Views of a Doc's results. This package is also the function: `spacy_factuality.render(doc)` calls `page.render`."""

import sys
from types import ModuleType

from . import html, page, terminal

__all__ = ["html", "terminal"]


class _CallablePackage(ModuleType):
    """A function under the package's name would hide `render.html` and `render.terminal`."""

    __call__ = staticmethod(page.render)


sys.modules[__name__].__class__ = _CallablePackage
