"""A system's config: the paper's, then a setting, then what the system changes."""

import re
from pathlib import Path
from typing import Any

from spacy.util import load_config, load_config_from_str
from thinc.api import Config

PAPERS = Path("configs/papers")


def system_config(system: str, setting: str, overrides: dict[str, Any], folder: Path = PAPERS) -> Config:
    """`system` and `setting` name files in `folder`. The result keeps its variables."""
    if not (folder / "ulgn.cfg").is_file():
        raise ValueError(f"{folder / 'ulgn.cfg'} is missing. Run this in the project's folder, or give --configs.")
    config = load_config(folder / "ulgn.cfg")
    for path in (*_layers(folder / "settings", setting), *_layers(folder / "systems", system)):
        config = config.merge(load_config(path))
    return overridden(config, overrides)


def _layers(folder: Path, name: str) -> list[Path]:
    """A file, after the one that its comment `# extends: NAME` names."""
    files = {path.stem: path for path in sorted(folder.glob("*.cfg"))}
    if name not in files:
        raise ValueError(f"There is no {name}.cfg in {folder}. Use one of {', '.join(files)}.")
    parent = re.search(r"^# extends: (\S+)", files[name].read_text(encoding="utf-8"), re.MULTILINE)
    return [*(_layers(folder, parent[1]) if parent else []), files[name]]


def overridden(config: Config, overrides: dict[str, Any]) -> Config:
    """A copy with other values under some dotted names. A misspelt variable would change nothing, so it raises."""
    for name in overrides:
        if name.startswith("vars.") and name.removeprefix("vars.") not in config["vars"]:
            raise ValueError(f"The config has no {name}. Its variables are {', '.join(config['vars'])}.")
    return load_config_from_str(config.to_str(interpolate=False), overrides=overrides)
