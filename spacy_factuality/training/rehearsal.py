"""What keeps a model from losing its old task while it is fine-tuned."""

import random
import warnings

from spacy.language import Language
from spacy.training import Example

from ..corpora.gold import get_gold, set_unlabelled
from ..encoders.bundled import TRAINED
from ..pipeline.token_factuality import TokenFactuality
from ..results.stored import get_results
from ..text.copies import bare_copy

SAMPLE = TRAINED / "rehearsal" / "sample.jsonl"


def mixed(new: list[Example], old: list[Example], ratio: float) -> list[Example]:
    """Both, with `ratio` old words for each new one. Whichever falls short is repeated."""
    if ratio < 0:
        raise ValueError(f"rehearse must be a number of old words for each new one, or 0 for none, not {ratio}.")
    new_words, old_words = (sum(map(len, examples)) for examples in (new, old))
    if not new_words:
        raise ValueError("The training corpus has no text. Set --paths.train to gold data.")
    times = ratio * new_words / old_words
    both = _repeated(new, max(1 / times, 1)) + _repeated(old, max(times, 1))
    return random.sample(both, len(both))


def spare_found_events(nlp: Language, examples: list[Example], attr: str) -> None:
    """Gold may mark entities, or a few events, without saying so. If its marks miss most of the events that the model
    finds in the same texts, those become `unlabelled`, and are not unlearnt."""
    if not any(isinstance(pipe, TokenFactuality) and not pipe.targets for _, pipe in nlp.pipeline):
        return
    golds = [(example, get_gold(example.reference, attr)) for example in examples]
    golds = [(example, record) for example, record in golds if "spans" in record and "unlabelled" not in record]
    docs = nlp.pipe(bare_copy(example.predicted, nlp.vocab) for example, _ in golds)
    unmarked, missed, total = [], 0, 0
    for doc, (_, record) in zip(docs, golds, strict=True):
        found, spans = get_results(doc, attr)["mentions"]["bounds"], record["spans"]
        unmarked.append([[a, b] for a, b in found if not any(s["start"] < b and a < s["end"] for s in spans)])
        if spans:
            missed, total = missed + len(unmarked[-1]), total + len(found)
    if missed > total / 2:
        for (example, _), regions in zip(golds, unmarked, strict=True):
            set_unlabelled(example.reference, regions, attr)
        warnings.warn(
            f"The gold leaves {missed} of the {total} events that the model finds unmarked, so it is taken as partial "
            "and the model keeps finding them. To teach that they are no events, set --corpora.train.rehearse 0.",
            stacklevel=2,
        )


def _repeated(examples: list[Example], times: float) -> list[Example]:
    return examples * int(times) + random.sample(examples, round(times % 1 * len(examples)))
