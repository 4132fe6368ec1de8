from collections import Counter

import pytest
import torch

from spacy_factuality.events import linking
from spacy_factuality.events.pairs import PAIR

RUMOUR, DENIAL = "Posts claimed the bridge collapsed. ", "The mayor said the bridge did not collapse. "
FILLER = "The mayor resigned on Monday. The mill may close in spring. "


@pytest.fixture
def head(nlp):
    return nlp.get_pipe("factuality").inner.get_pipe("doc_factuality").head


@pytest.fixture
def compared(monkeypatch):
    """How many mentions the linker compares at once, each time."""
    sizes, pair_features = [], linking.pair_features
    monkeypatch.setattr(linking, "pair_features", lambda *parts: sizes.append(len(parts[1])) or pair_features(*parts))
    return sizes


def test_long_text_is_linked_in_blocks_and_loses_no_mention(nlp, compared):
    doc = nlp(RUMOUR + FILLER * linking.BLOCK + DENIAL)
    mentions = doc.spans["factuality"]
    assert len(mentions) > 2 * linking.BLOCK
    assert max(compared) <= linking.BLOCK and sum(compared) == 2 * len(mentions)
    grouped = Counter(span.start for event in doc._.factuality_events for span in event.mentions)
    assert grouped == Counter(span.start for span in mentions)


def test_mentions_far_apart_are_one_event_that_the_last_sentence_settles(nlp, head, monkeypatch):
    # The tiny linker never saw two stories in one text, so here the same stem decides.
    monkeypatch.setattr(head, "link", lambda pairs: torch.tensor(20 * pairs[..., PAIR.names.index("same_stem")] - 10))
    doc = nlp(RUMOUR + FILLER * linking.BLOCK + DENIAL)
    event = next(event for event in doc._.factuality_events if event.mentions[0].text == "collapsed")
    assert [span.text for span in event.mentions] == ["collapsed", "collapse"]
    for verdict in (event, nlp.get_pipe("factuality").ask(doc, event.mentions)):
        assert DENIAL.strip() in [sentence.text for sentence, _ in verdict.evidence]


def test_long_text_with_many_events_gives_each_a_verdict(nlp, head, monkeypatch):
    monkeypatch.setattr(head, "link_threshold", 1.0)
    doc = nlp(FILLER * 300)
    assert len(doc._.factuality_events) == len(doc.spans["factuality"]) == 600
    assert all(len(event.mentions) == 1 and event.evidence for event in doc._.factuality_events)
