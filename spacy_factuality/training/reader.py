"""The corpus reader of our configs. Unlike spaCy's, it gives the predicted Doc what a corpus takes as given."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import registry

from ..corpora.formats import read_records
from ..corpora.gold import get_gold, record_to_doc, settle_docs
from ..corpora.records import bounds_of
from ..text.copies import IS_PLAIN, tokenize
from ..text.languages import blank
from ..text.layout import GIVEN_SENTENCES, get_layout
from ..text.normalise import normalise
from .editing import in_plain_form
from .rehearsal import SAMPLE, mixed, spare_found_events

#: The span group of the predicted Doc that holds the gold mentions, for a component's `targets`.
GOLD_TARGETS = "gold_targets"


def read_gold(
    path: Path, nlp: Language, attr: str = "factuality", *, format: str | None = None, lang: str | None = None
) -> Iterator[Doc]:
    """Gold Docs from a DocBin, or from a file in any format that `convert` reads."""
    if path.suffix == ".spacy":
        return iter(settle_docs(DocBin().from_disk(path).get_docs(nlp.vocab), attr))
    return iter(settle_docs((record_to_doc(r, attr=attr) for r in read_records(path, format, lang)), attr))


def make_example(gold: Doc, *, attr: str = "factuality", given_sentences: bool = False) -> Example:
    """Pair a gold Doc with its raw text, as the tokenizer of its own language cuts it."""
    record = get_gold(gold, attr)
    doc = tokenize(blank(record.get("lang", gold.lang_ or "xx")), record["text"])
    if given_sentences and "sentences" in record:
        doc.user_data[GIVEN_SENTENCES] = bounds_of(record["sentences"])
    bounds = get_layout(doc).to_tokens(bounds_of(record.get("spans", [])))
    doc.spans[GOLD_TARGETS] = [Span(doc, start, end) for start, end in bounds.tolist()]
    return Example(doc, gold)


def plain_example(gold: Doc, *, attr: str = "factuality", given_sentences: bool = False) -> Example:
    """A model learns from the plain form of a text, which is what it will read in use."""
    record = get_gold(gold, attr)
    lang = record.get("lang", gold.lang_ or "xx")
    plain = normalise(record["text"], lang)
    if plain.text != record["text"]:
        gold = record_to_doc(in_plain_form(record, plain), lang=lang, attr=attr)
    example = make_example(gold, attr=attr, given_sentences=given_sentences)
    example.predicted.user_data[IS_PLAIN] = True
    return example


@registry.readers("spacy-factuality.Corpus.v1")
def make_reader(
    path: Path | None,
    shares: dict[str, float] | None = None,
    attr: str = "factuality",
    given_sentences: bool = False,
    rehearse: float = 0,
) -> Callable[[Language], list[Example]]:
    """Read a file, or each file in a folder.

    shares: how much of a file, named without its suffix, an epoch holds: 0.5 draws half of it, 2 repeats it. With
        shares, every call draws and shuffles anew, so set `max_epochs = -1`, under which spaCy calls once an epoch.
    given_sentences: keep the corpus's sentences in place of our own splitting.
    rehearse: for fine-tuning, how many words of the old task an epoch holds for each word of the corpus.
    """
    files: dict[Path, list[Example]] = {}

    def read(nlp: Language) -> list[Example]:
        if path is None or not Path(path).exists():
            raise ValueError(f"There is no corpus at {path}. Set --paths.train and --paths.dev to gold data.")
        for file in sorted(Path(path).glob("*.*")) if Path(path).is_dir() else [Path(path)]:
            if file not in files:
                docs = read_gold(file, nlp, attr)
                files[file] = [plain_example(doc, attr=attr, given_sentences=given_sentences) for doc in docs]
        if shares is None:
            return [example for examples in files.values() for example in examples]
        drawn = []
        for file, examples in files.items():
            whole, part = divmod(shares.get(file.stem, 1), 1)
            drawn += examples * int(whole) + random.sample(examples, round(part * len(examples)))
        return random.sample(drawn, len(drawn))

    def with_old_task(nlp: Language) -> list[Example]:
        examples = read(nlp)
        spare_found_events(nlp, examples, attr)
        return mixed(examples, [plain_example(doc, attr=attr) for doc in read_gold(SAMPLE, nlp, attr)], rehearse)

    return with_old_task if rehearse else read


@registry.batchers("spacy-factuality.batch_by_claims.v1")
def make_claim_batcher(size: int, attr: str = "factuality") -> Callable:
    """Batches of about `size` described events, however many texts they are on."""

    def count(example: Example) -> int:
        return max(sum("description" in event for event in get_gold(example.reference, attr).get("events", [])), 1)

    return partial(minibatch_by_words, size=size, tolerance=0.3, get_length=count)
