"""Under default settings nothing is silently wrong, lost or leaked."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.reduction import ForkingPickler

import numpy as np
import pytest
import spacy
import torch
import torch.multiprocessing  # Teaches ForkingPickler to put tensors in shared memory.
from spacy.util import ignore_error
from thinc.api import NumpyOps, registry, use_ops

from spacy_factuality.encoders import transformer
from spacy_factuality.encoders.hub import load_transformer, pretrained_folder
from spacy_factuality.encoders.word_rnn import WordRNN, Words

REVISION = "0" * 40
#: For a new interpreter. It stops before ONNX Runtime is imported without the variable that turns telemetry off.
PROGRAM = """
import json, os, sys

def guard(event, arguments):
    if event == "exec" and f"{os.sep}onnxruntime{os.sep}__init__.py" in getattr(arguments[0], "co_filename", ""):
        imports.append(os.environ["ORT_DISABLE_TELEMETRY"])

def state():
    if not os.fork():
        os._exit(torch.get_num_threads())
    return {"threads": os.waitstatus_to_exitcode(os.wait()[1]), "onnx": list(imports)}

imports = []
sys.addaudithook(guard)
import spacy, torch

torch.set_num_threads(2)
nlp = spacy.blank("en")
blank = state() | {"plugin": "spacy_factuality" in sys.modules}
nlp.add_pipe("factuality", config={"model": sys.argv[1]})
nlp("The mill did not close.")
print(json.dumps({"blank": blank, "used": state()}))
"""


def test_word_cache_is_not_shared_with_another_process():
    def read(network, *words):
        with torch.no_grad():
            return network(Words(list(words), np.array([[0, len(words)]])))

    parent = WordRNN(width=8, word_width=8, rows=50, layers=1, dropout=0).eval()
    read(parent, "It", "fell")
    first, second = (pickle.loads(ForkingPickler.dumps(parent)) for _ in range(2))
    expected = read(first, "never", "rose")
    read(second, "other", "words")
    assert first.table.weight.is_shared() and not parent._cached.is_shared()
    assert torch.equal(read(first, "never", "rose"), expected)


def test_mistyped_model_raises_though_errors_are_ignored(make_nlp):
    nlp = make_nlp(model="smal")
    with pytest.raises(ValueError, match="There is no factuality model 'smal'"):
        nlp.set_error_handler(ignore_error)
    with pytest.raises(ValueError, match="There is no factuality model 'smal'"):
        list(nlp.pipe(["It fell."]))
    with pytest.raises(ValueError, match="There is no factuality model 'bsae'"):
        nlp.add_pipe("factuality", name="later", config={"model": "bsae", "attr": "later"})


def test_refused_text_does_not_drop_its_batch(nlp):
    texts, refused = ["The mayor resigned.", "大桥没有倒塌。市长否认了传言。", "The mill did not close."], []
    nlp.set_error_handler(lambda name, component, docs, error: refused.extend(doc.text for doc in docs))
    assert [(doc.text, doc._.factuality) for doc in nlp.pipe(texts)] == [(texts[0], "CT+"), (texts[2], "CT-")]
    assert refused == [texts[1]]


@pytest.fixture(scope="module")
def new_program(bert_model):
    if not hasattr(os, "fork"):
        pytest.skip("This system has no fork.")
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    return json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM, bert_model], env=environment))


def test_only_a_program_that_builds_our_models_gets_one_thread_in_a_fork(new_program):
    assert new_program["blank"]["plugin"]
    assert (new_program["blank"]["threads"], new_program["used"]["threads"]) == (2, 1)


def test_onnx_runtime_is_imported_late_and_with_its_telemetry_off(new_program):
    assert (new_program["blank"]["onnx"], new_program["used"]["onnx"]) == ([], ["1"])


@pytest.fixture
def cached(tiny_bert, tmp_path, monkeypatch):
    """The folder of "acme/tiny" in the hub's cache. Any use of the network fails the test."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    # Once a day the client fetches a list for its user agent, even for a local file.
    monkeypatch.setattr("huggingface_hub.constants.AGENT_HARNESSES_PATH", str(tmp_path / "none"))
    monkeypatch.setattr("huggingface_hub.utils._detect_agent._registry", None)
    for name in ("socket.getaddrinfo", "socket.socket.connect"):
        monkeypatch.setattr(name, lambda *arguments, **settings: pytest.fail("The hub was asked."))
    (tmp_path / "models--acme--tiny" / "refs").mkdir(parents=True)
    (tmp_path / "models--acme--tiny" / "refs" / "main").write_text(REVISION)
    return shutil.copytree(tiny_bert, tmp_path / "models--acme--tiny" / "snapshots" / REVISION)


@pytest.mark.parametrize("revision", [REVISION, None])
def test_warm_cache_makes_no_request(cached, revision):
    tokenizer, model = load_transformer("acme/tiny", revision)
    assert tokenizer.tokenize("it") == ["i", "##t"] and model.config.hidden_size == 16
    assert pretrained_folder("acme/tiny", revision, ["config.json", "model.safetensors"]) == cached


@pytest.mark.parametrize("missing", ["model.safetensors", "tokenizer*"])
def test_half_filled_cache_is_not_taken_for_a_warm_one(cached, missing):
    for path in cached.glob(missing):
        path.unlink()
    with pytest.raises(pytest.fail.Exception, match="The hub was asked"):
        load_transformer("acme/tiny", REVISION)


def test_first_use_in_another_thread_keeps_the_device_of_the_one_that_added_it(tiny_model):
    @registry.ops("OtherDeviceOps")
    class OtherDeviceOps(NumpyOps):
        name = "other-device"

    with use_ops("other-device"):
        nlp = spacy.blank("en")
        component = nlp.add_pipe("factuality", config={"model": tiny_model})
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(nlp, "The mill did not close.").result()._.factuality == "CT-"
    assert {pipe.model.ops.name for _, pipe in component.inner.pipeline} == {"other-device"}


@pytest.mark.parametrize("native", [False, True])
def test_emulated_bf16_does_not_count(native, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation=True: native or including_emulation)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_f": True, "avx512_bf16": native})
    assert [transformer._has_bf16(device) for device in ("cuda", "cpu", "mps")] == [native, native, False]
