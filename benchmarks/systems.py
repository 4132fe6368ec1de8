"""The systems. Each imports only what it needs, so that its start-up time and memory are its own."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol


class System(Protocol):
    def seconds(self, texts: list[str]) -> float:
        """The time that it takes for these texts."""


class Factuality:
    """Raw text in; the mentions and all verdicts out."""

    def __init__(self, model: str, **config: str) -> None:
        import spacy

        self.nlp = spacy.blank("en")
        self.component: Any = self.nlp.add_pipe("factuality", config={"model": model, **config})

    def seconds(self, texts: list[str]) -> float:
        start = time.perf_counter()
        self.labels = [
            ([span.label_ for span in doc.spans["factuality"]], [event.label for event in doc._.factuality_events])
            for doc in self.nlp.pipe(texts)
        ]
        return time.perf_counter() - start


class BareEncoder(Factuality):
    """The ceiling of `base`: its own encoder and runtime on its own batches of pieces, cut before the clock starts."""

    def seconds(self, texts: list[str]) -> float:
        import torch

        from spacy_factuality.encoders.sentence_encoder import _split
        from spacy_factuality.encoders.transformer import PieceEncoder
        from spacy_factuality.encoders.wrapping import deferred
        from spacy_factuality.pipeline.factuality import _batches

        encoder = deferred(self.component.inner.get_pipe("tok2vec").model).module.eval()
        docs = map(self.nlp.make_doc, texts)
        longest = encoder.prediction_window
        batches = [_split(encoder, batch, longest).windows for batch in _batches(docs, self.nlp.batch_size)]
        start = time.perf_counter()
        with torch.no_grad():
            for windows in batches:
                PieceEncoder.forward(encoder, windows)
        return time.perf_counter() - start


class Negspacy:
    """The whole of en_core_web_sm, then NegEx on its entities."""

    def __init__(self, model: str) -> None:
        import negspacy.negation  # noqa: F401
        import spacy

        self.nlp = spacy.load("en_core_web_sm")
        self.nlp.add_pipe("negex")

    def seconds(self, texts: list[str]) -> float:
        start = time.perf_counter()
        self.labels = [[entity._.negex for entity in doc.ents] for doc in self.nlp.pipe(texts)]
        return time.perf_counter() - start


class PaperRecipe:
    """The ULGN paper's encoding alone: BERT-base on an article's sentences, each padded to 150 pieces."""

    SHARE = 0.04

    def __init__(self, model: str) -> None:
        import spacy
        from transformers import AutoModel, AutoTokenizer, logging

        self.nlp = spacy.blank("en")
        logging.set_verbosity_error()  # The checkpoint has pretraining heads, which go unused.
        self.tokenizer: Any = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
        self.bert = AutoModel.from_pretrained("google-bert/bert-base-uncased").eval()

    def seconds(self, texts: list[str]) -> float:
        """Padding makes all sentences cost the same, so a share of the articles is run and scaled by sentences."""
        import torch

        from spacy_factuality.text.layout import get_layout

        articles = [[doc[a:b].text for a, b in get_layout(doc).sentences.tolist()] for doc in self.nlp.pipe(texts)]
        share = articles[: math.ceil(len(articles) * self.SHARE)]
        start = time.perf_counter()
        with torch.no_grad():
            for article in share:
                pieces = self.tokenizer(article, padding="max_length", truncation=True, max_length=150)
                self.bert(**pieces.convert_to_tensors("pt"))
        return (time.perf_counter() - start) * sum(map(len, articles)) / sum(map(len, share))


#: Each is called with the model's name, which the peers have no use for.
SYSTEMS: dict[str, Callable[[str], System]] = {
    "base": Factuality,
    "base-bf16": partial(Factuality, runtime="bf16"),
    "encoder": BareEncoder,
    "small": Factuality,
    "negspacy": Negspacy,
    "paper": PaperRecipe,
}
