"""Pretrained models' files. The Hugging Face hub is asked only for what is not on this machine."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any


def pretrained_folder(name: str, revision: str | None, files: Sequence[str]) -> Path:
    """The folder that holds a model's files. They are downloaded, with progress, unless `name` is a folder itself."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        for file in files:
            path = try_to_load_from_cache(name, file, revision=revision)
            if not isinstance(path, str):
                path = hf_hub_download(name, file, revision=revision)
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        raise OSError(" ".join(str(error).split())) from error
    return Path(str(path)).parent


def load_transformer(name: str, revision: str | None) -> tuple[Any, Any]:
    """A tokenizer and its model. Unless told to stay local, the library asks the hub on every start."""
    from transformers import AutoModel, AutoTokenizer

    def load(local: bool) -> tuple[Any, Any]:
        where: dict[str, Any] = {"revision": revision, "local_files_only": local}
        # The weights come last, so a machine that has them has the tokenizer too.
        tokenizer = AutoTokenizer.from_pretrained(name, **where)
        return tokenizer, AutoModel.from_pretrained(name, dtype="float32", use_safetensors=True, **where)

    try:
        return load(True)
    except (OSError, ValueError):
        return load(False)
