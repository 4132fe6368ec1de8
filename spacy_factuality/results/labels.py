"""Both label sets, and the map between them."""

from collections.abc import Iterable

MENTION_LABELS = ("F", "CF", "U")
VERDICT_LABELS = ("CT+", "CT-", "PS+", "PS-", "Uu")

#: The mention label that each verdict amounts to.
FACT_OF = {"CT+": "F", "CT-": "CF", "PS+": "U", "PS-": "U", "Uu": "U"}
#: What a sentence does in its document. A sentence may have several roles, or none.
ROLES = ("rumour", "confirm", "deny", "doubt", "open", "update", "old", "headline", "junk")


def fine_labels(allowed: Iterable[str]) -> list[str]:
    """The five-valued labels that a set of labels, of either kind, allows."""
    names = set(allowed)
    return [label for label in VERDICT_LABELS if label in names or FACT_OF[label] in names]


def coarse_labels(allowed: Iterable[str]) -> list[str]:
    """The mention labels that a set of labels, of either kind, allows."""
    names = {FACT_OF.get(label, label) for label in allowed}
    return [label for label in MENTION_LABELS if label in names]
