"""The pieces that the HTML is made of. All of users' text passes through `escaped`."""

from html import escape

from .content import printable

_TONES = {"F": "yes", "CT+": "yes", "CF": "no", "CT-": "no", "U": "open", "Uu": "open", "PS+": "maybe", "PS-": "doubt"}


def escaped(text: str) -> str:
    return escape(printable(text))


def element(name: str, inner: str, classes: str = "", **attributes: str) -> str:
    """`inner` is HTML. Attributes are plain text, and an underscore in their names stands for a hyphen."""
    pairs = ({"class": classes} if classes else {}) | attributes
    listed = "".join(f' {key.replace("_", "-")}="{escaped(value)}"' for key, value in pairs.items())
    return f"<{name}{listed}>{inner}</{name}>"


def tone(label: str) -> str:
    """The class that gives a label of either kind its colour and its kind of line."""
    return f"fx-{_TONES.get(label, 'plain')}"


def tag(label: str) -> str:
    return element("span", "", f"fx-tag {tone(label)}", data_label=label) if label else ""
