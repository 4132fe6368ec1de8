import copy
import random
import re
import shutil
import string
from functools import cache
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc
from spacy.util import fix_random_seed

from spacy_factuality.corpora.formats import read_records
from spacy_factuality.corpora.gold import record_to_doc
from spacy_factuality.encoders.bundled import BUNDLED, READER, load_model
from spacy_factuality.encoders.wrapping import deferred
from spacy_factuality.pipeline import claim_factuality
from spacy_factuality.reports import to_record
from spacy_factuality.training.bundle import write_bundle
from spacy_factuality.training.reader import make_example

TINY_GOLD = Path(__file__).parent / "fixtures" / "en-tiny.txt"


@pytest.fixture(scope="session")
def tiny_examples():
    """Makes fresh Examples of the six documents that the tiny model learns by heart."""
    return lambda: [make_example(record_to_doc(record)) for record in read_records(TINY_GOLD)]


@pytest.fixture(scope="session")
def tiny_claims():
    """Makes fresh Examples of the same documents, each with every description: those on other events are absent. The
    evidence is the last sentence that mentions the event, and a denied rumour is disputed."""
    records = list(read_records(TINY_GOLD))
    descriptions = sorted({event["description"] for record in records for event in record["events"]})

    def with_claims(record):
        others = (text for text in descriptions if "bridge" not in text or "bridge" not in record["text"])
        claims = {text: {"description": text, "absent": True} for text in others}
        for event in (event for event in record["events"] if "id" in event):
            last = max(span["start"] for span in record["spans"] if span.get("event") == event["id"])
            (home,) = ([s["start"], s["end"]] for s in record["sentences"] if s["start"] <= last < s["end"])
            is_denied = any("deny" in sentence["roles"] for sentence in record["sentences"])
            claims[event["description"]] = event | {"main": False, "evidence": [home], "disputed": is_denied}
        return {"lang": "en", "text": record["text"], "events": list(claims.values())}

    return lambda: [make_example(record_to_doc(with_claims(record))) for record in records]


@pytest.fixture(scope="session")
def tiny_deberta(tmp_path_factory):
    """The folder of a random DeBERTa-v3 entailment model. Its pieces are the tiny gold's words, and single letters."""
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

    words = sorted({f"▁{word}" for word in re.findall("[a-z]+", TINY_GOLD.read_text(encoding="utf-8").lower())})
    pieces = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "▁", *".,?'", *string.ascii_lowercase, *string.digits, *words]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.normalizer = normalizers.Sequence([normalizers.Nmt(), normalizers.Lowercase()])
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    marks = [("[CLS]", 1), ("[SEP]", 2)]
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A [SEP]", "[CLS] $A [SEP] $B [SEP]", marks)
    config = DebertaV2Config(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.2,
        max_position_embeddings=256,
        position_buckets=32,
        relative_attention=True,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        position_biased_input=False,
        norm_rel_ebd="layer_norm",
        id2label=dict(enumerate(["entailment", "neutral", "contradiction"])),
    )
    path = tmp_path_factory.mktemp("deberta")
    fix_random_seed(0)
    DebertaV2ForSequenceClassification(config).save_pretrained(path)
    tokenizer.save(str(path / "tokenizer.json"))
    return str(path)


@pytest.fixture(scope="session")
def new_reader(tiny_deberta):
    """Makes a pipeline of one `claim_factuality`, not yet initialised. It takes settings of the architecture."""

    def make(**settings):
        fix_random_seed(0)
        nlp = spacy.blank("en")
        model = {"name": tiny_deberta, "revision": None, "rank": 4, "layers": 1} | settings
        nlp.add_pipe("claim_factuality", config={"model": model})
        return nlp

    return make


@pytest.fixture(scope="session")
def tiny_reader(new_reader, tiny_claims, tmp_path_factory):
    """The folder of a pipeline with only a claim reader, which knows `tiny_claims` by heart. For `reader=`."""
    closed = {"description": "the mill closed", "verdict": "CT-", "evidence": "The mill did not close."}
    resigned = {"description": "The mayor resigned.", "verdict": "CT+", "evidence": "The mayor resigned on Monday."}
    summary = [resigned, closed | {"description": "The mill closed."}]
    summary.append({"description": "The bridge collapsed.", "absent": True})
    # It cannot generalise, so it also learns claims as a summary writes them, and a text of one sentence.
    more = {f"{resigned['evidence']} {closed['evidence']}": summary, closed["evidence"]: [closed]}
    nlp, examples = new_reader(), tiny_claims()
    examples += [make_example(record_to_doc({"lang": "en", "text": text, "events": more[text]})) for text in more]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.02
    assert any(nlp.update(examples, sgd=optimizer)["claim_factuality"] < 0.3 for _ in range(200))
    path = tmp_path_factory.mktemp("tiny") / "reader"
    nlp.to_disk(path)
    return str(path)


@pytest.fixture(scope="session")
def tiny_bundles(tiny_reader, tmp_path_factory):
    """A folder like spacy_factuality/trained, whose claim reader is the tiny one."""
    folder = tmp_path_factory.mktemp("trained")
    write_bundle(spacy.load(tiny_reader), folder / READER)
    return folder


@pytest.fixture
def tiny_as_bundled(tiny_bundles, monkeypatch):
    """Makes the tiny reader stand in for the bundled one, in this process and its forks. Gives the cached loader."""
    load = cache(claim_factuality._load_reader.__wrapped__)
    monkeypatch.setattr(claim_factuality, "TRAINED", tiny_bundles)
    monkeypatch.setattr(claim_factuality, "_load_reader", load)
    return load


@pytest.fixture(scope="session")
def tiny_model(tiny_examples, tiny_reader, tmp_path_factory):
    """The folder of a tiny trained pipeline that holds the tiny reader, for `model=`."""
    fix_random_seed(0)
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32, "upstream": "tok2vec"}
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec", config={"model": {"width": 32, "depth": 2, "embed_size": 300}})
    nlp.add_pipe("token_factuality", config={"model": {"tok2vec": listener, "hidden_width": 32, "dropout": 0.0}})
    nlp.add_pipe("doc_factuality", config={"model": {"tok2vec": listener, "feature_width": 32, "dropout": 0.0}})
    # A line break is a token, so each text is also learnt with its sentences on lines of their own.
    in_lines = [record | {"text": record["text"].replace(". ", ".\n")} for record in read_records(TINY_GOLD)]
    examples = tiny_examples() + [make_example(record_to_doc(record)) for record in in_lines]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(60):
        nlp.update(random.sample(examples, len(examples)), sgd=optimizer, annotates=["tok2vec", "token_factuality"])
    nlp.add_pipe("claim_factuality", source=spacy.load(tiny_reader))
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


@pytest.fixture(scope="session")
def bert_model(tiny_bert, tiny_examples, tmp_path_factory):
    """The folder of a pipeline built like `base`, on a copy of the tiny BERT that is gone once it is trained."""
    folder = tmp_path_factory.mktemp("like-base")
    encoder = {"name": str(shutil.copytree(tiny_bert, folder / "bert")), "width": 16, "rank": 4}
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 16, "upstream": "tok2vec"}
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec", config={"model": {"@architectures": "spacy-factuality.SentenceEncoder.v1", **encoder}})
    for name in ("token_factuality", "doc_factuality"):
        nlp.add_pipe(name, config={"model": {"tok2vec": listener}})
    examples = tiny_examples()
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(25):
        nlp.update(examples, sgd=optimizer, annotates=["tok2vec", "token_factuality"])
    nlp.to_disk(folder / "model")
    shutil.rmtree(folder / "bert")
    return str(folder / "model")


@pytest.fixture(scope="session")
def assert_same():
    """Asserts that two lists of Docs, or of their records, hold the same results, up to rounding."""

    def flatten(value):
        if isinstance(value, Doc):
            return flatten([to_record(value), [(s.start, s.end, s.label_) for s in value.spans["factuality"]]])
        if isinstance(value, dict):
            return flatten(list(value.items()))
        return [leaf for item in value for leaf in flatten(item)] if isinstance(value, list | tuple) else [value]

    def check(docs, expected, tolerance=1e-3):
        assert flatten(list(docs)) == pytest.approx(flatten(list(expected)), abs=tolerance)

    return check


@pytest.fixture(scope="session")
def load_bundled():
    """Like `load_model`, but the copies of a bundled model share one encoder, which is slow to load."""
    load_once = cache(load_model)

    def load(model):
        if model not in BUNDLED:
            return load_model(model)
        encoder = deferred(load_once(model).get_pipe("tok2vec").model).module
        return copy.deepcopy(load_once(model), {id(encoder): encoder})

    return load


@pytest.fixture
def shared_encoders(load_bundled, monkeypatch):
    """Makes `add_pipe("factuality")` quick for the bundled models."""
    monkeypatch.setattr("spacy_factuality.pipeline.factuality.load_model", load_bundled)
