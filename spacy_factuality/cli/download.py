"""`download`: fetch now all that `base` and `ask` would fetch at first use."""

from ..console import say


def download() -> None:
    """Fetch the pretrained models of base and of the claim reader, so that this machine can work offline."""
    from spacy.util import load_config

    from ..claims.architecture import reader_files
    from ..encoders.bundled import READER, TRAINED
    from ..encoders.hub import load_transformer

    encoder = load_config(TRAINED / "base/config.cfg")["components"]["tok2vec"]["model"]
    reader = load_config(TRAINED / READER / "config.cfg")["components"]["claim_factuality"]["model"]
    load_transformer(encoder["name"], encoder["revision"])
    folder = reader_files(reader["name"], reader["revision"])
    say(f"Both models are in {folder.parents[2]}. For a machine with no network, copy that folder to the same place.")
