import json
import os
import shutil
import subprocess
import sys

import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_factuality.migrations import WEIGHTS

TEXT = "The mayor resigned on Monday. The mill did not close."
OFFLINE = """
import socket, sys, spacy
socket.socket.connect = None
spacy.blank("en").add_pipe("sentencizer")
assert not {"onnx", "onnxruntime", "sklearn", "ray", "pandas"} & set(sys.modules), "imported too early"
docs = spacy.load("saved").pipe(sys.argv[1:])
spacy.tokens.DocBin(docs=docs, store_user_data=True).to_disk("docs.spacy")
"""


def through_docbin(docs, **settings):
    return list(DocBin().from_bytes(DocBin(docs=docs, **settings).to_bytes()).get_docs(Vocab()))


def test_results_survive_bytes_and_a_docbin(nlp, texts, assert_same):
    docs = list(nlp.pipe(texts))
    assert_same([Doc(Vocab()).from_bytes(doc.to_bytes()) for doc in docs], docs, 0)
    assert_same(through_docbin(docs, store_user_data=True), docs, 0)


def test_docbin_without_user_data_keeps_the_labels_of_mentions(nlp):
    (doc,) = through_docbin([nlp(TEXT)])
    assert (doc[-2]._.factuality, doc[-2]._.factuality_scores, doc._.factuality) == ("CF", None, None)


def test_results_survive_json(nlp, assert_same):
    doc = nlp(TEXT)
    shown = json.loads(json.dumps(doc.to_json(underscore=["factuality", "factuality_events"])))
    assert shown["_"] == {"factuality": "CT+", "factuality_events": ["CT+", "CT-"]}
    assert [span["label"] for span in shown["spans"]["factuality"]] == ["F", "CF"]
    stored = json.loads(json.dumps(doc.to_json(underscore=["factuality_data"])))
    assert_same([Doc(Vocab()).from_json(stored)], [doc], 0)


def test_saved_pipeline_loads_in_a_new_process_with_no_network(make_nlp, bert_model, texts, tmp_path, assert_same):
    nlp = make_nlp(model=str(shutil.copytree(bert_model, tmp_path / "model")))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "model")
    empty = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "cache"), "HF_HUB_CACHE": str(tmp_path / "cache")}
    subprocess.run([sys.executable, "-c", OFFLINE, *texts], cwd=tmp_path, env=os.environ | empty, check=True)
    assert_same(DocBin().from_disk(tmp_path / "docs.spacy").get_docs(Vocab()), nlp.pipe(texts))


def test_bytes_bring_their_own_weights(any_nlp, make_nlp, texts, assert_same):
    loaded = make_nlp(model="never read").from_bytes(any_nlp.to_bytes())
    assert_same(loaded.pipe(texts), any_nlp.pipe(texts))


def test_settings_can_be_overridden_on_loading(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path, config={"components.factuality.attr": "loaded", "components.factuality.cues": False})(
        TEXT
    )
    assert (doc._.loaded, doc._.factuality, doc[-2:-1]._.loaded_cues) == ("CT+", None, [])


def test_export_writes_an_ordinary_pipeline_without_the_hosts_settings(make_nlp, nlp, tmp_path, assert_same):
    path = tmp_path / "new" / "exported"
    make_nlp(attr="other", targets="ents", cues=False).get_pipe("factuality").export(path)
    exported = spacy.load(path)
    assert exported.pipe_names == ["tok2vec", "token_factuality", "doc_factuality", "claim_factuality"]
    assert_same([exported(TEXT), make_nlp(model=str(path))(TEXT)], [nlp(TEXT)] * 2)


def test_weights_load_without_unpickling(make_nlp, bert_model, monkeypatch):
    monkeypatch.setattr("torch.load", None)
    monkeypatch.setattr("pickle.loads", None)
    assert make_nlp(model=bert_model, runtime="torch")(TEXT)._.factuality_events


def test_files_of_a_later_format_are_refused(nlp, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        nlp(TEXT)
        patch.setattr(WEIGHTS, "steps", [dict])
        nlp.to_disk(tmp_path)
    with pytest.raises(ValueError, match="weights have format version 2.*Upgrade"):
        spacy.load(tmp_path)
    srsly.write_json(tmp_path / "factuality" / "format.json", {"version": 2})
    with pytest.raises(ValueError, match="component has format version 2.*Upgrade"):
        spacy.load(tmp_path)
