"""The sentences in which an article speaks of a claim, as against its header and footer."""

import re
from bisect import bisect
from typing import Any

from .copies import words

_STOP = re.compile(r"[.!?][\"'”’)]?\s|[。！？\n]")
_MOST_MENTIONS = 8


def passages(text: str, claim: str, verdict: dict[str, Any]) -> set[str]:
    """Those that mention the event, and the evidence that has most of the claim's wording.

    Weight alone will not do: "This material may not be published" can be the heaviest evidence.
    """
    stops = [0, *(stop.end() for stop in _STOP.finditer(text)), len(text)]
    mentions = verdict.get("mentions", [])[:_MOST_MENTIONS]
    ends = {bisect(stops, mention["start"], 1, len(stops) - 1) for mention in mentions}
    found = {text[stops[end - 1] : stops[end]].strip() for end in ends}

    claimed = set(words(claim))
    quotes = [sentence["text"] for sentence in verdict["evidence"]]
    letters = {quote: len("".join(claimed.intersection(words(quote)))) for quote in quotes}
    found.update(quote for quote in quotes if 2 * letters[quote] > len("".join(claimed)))
    return found or set(sorted(quotes, key=lambda quote: -letters[quote])[:1])
