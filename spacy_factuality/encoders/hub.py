"""Pretrained models' files. The Hugging Face hub is asked only for what is not on this machine."""

from collections.abc import Sequence
from contextlib import suppress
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
    """A tokenizer and its model. Given a name, the library asks the hub even when it is told to stay local. So a
    cached model is loaded from its folder."""
    from huggingface_hub import try_to_load_from_cache
    from transformers import AutoModel, AutoTokenizer

    def load(source: str | Path, **where: Any) -> tuple[Any, Any]:
        tokenizer = AutoTokenizer.from_pretrained(source, **where)
        return tokenizer, AutoModel.from_pretrained(source, dtype="float32", use_safetensors=True, **where)

    with suppress(OSError, ValueError):
        config = None if Path(name).is_dir() else try_to_load_from_cache(name, "config.json", revision=revision)
        if isinstance(config, str):
            tokenizer, model = load(Path(config).parent)
            if len(tokenizer) > len(tokenizer.all_special_ids):  # Without its files, a tokenizer comes out empty.
                return tokenizer, model
    return load(name, revision=revision)
