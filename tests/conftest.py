import random
from pathlib import Path

import pytest
import spacy
from spacy.util import fix_random_seed

from spacy_factuality.corpora.formats import read_records
from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.training.reader import make_example

TINY_GOLD = Path(__file__).parent / "fixtures" / "en-tiny.txt"


@pytest.fixture(scope="session")
def tiny_examples():
    """Makes fresh Examples of the six documents that the tiny model learns by heart."""
    return lambda: [make_example(record_to_doc(record)) for record in read_records(TINY_GOLD)]


@pytest.fixture(scope="session")
def tiny_model(tiny_examples, tmp_path_factory):
    """The folder of a tiny trained pipeline, for `model=`."""
    fix_random_seed(0)
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32, "upstream": "tok2vec"}
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec", config={"model": {"width": 32, "depth": 2, "embed_size": 300}})
    nlp.add_pipe("token_factuality", config={"model": {"tok2vec": listener, "hidden_width": 32, "dropout": 0.0}})
    nlp.add_pipe("doc_factuality", config={"model": {"tok2vec": listener, "feature_width": 32, "dropout": 0.0}})
    examples = tiny_examples()
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(80):
        nlp.update(random.sample(examples, len(examples)), sgd=optimizer, annotates=["tok2vec", "token_factuality"])
    path = tmp_path_factory.mktemp("tiny") / "model"
    nlp.to_disk(path)
    return str(path)


@pytest.fixture
def nlp(tiny_model):
    """A blank English pipeline with `factuality` on the tiny model."""
    nlp = spacy.blank("en")
    nlp.add_pipe("factuality", config={"model": tiny_model})
    return nlp


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of a random BERT of width 16 whose pieces are single letters."""
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = "abcdefghijklmnopqrstuvwxyz0123456789"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,'", *letters, *(f"##{letter}" for letter in letters)]
    path = tmp_path_factory.mktemp("bert")
    fix_random_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=132, **sizes)).save_pretrained(path)
    BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(path)
    return str(path)
