"""Train and test each system on each run's parts, skipping the runs that are done."""

import hashlib
import time
from pathlib import Path
from typing import Any

import srsly
from thinc.api import Config

from ...console import replacing
from ...corpora.records import Record
from .configs import overridden
from .features import Features
from .fitting import fit, score
from .splits import Run

Result = dict[str, Any]


def compare(
    systems: dict[str, Config], records: list[Record], runs: list[Run], output: Path
) -> dict[str, list[Result]]:
    """A result's file is named after its config and data, so a change to either trains anew, and replaces nothing."""
    features, corpus = Features(records), _digest(records)
    results: dict[str, list[Result]] = {system: [] for system in systems}
    for system, config in systems.items():
        for run in runs:
            seeded = overridden(config, {"system.seed": config["system"]["seed"] + run.seed})
            path = output / system / f"{run.name}-{_digest([seeded.interpolate(), corpus, run])}.json"
            if not (done := path.exists()):
                result = _train_and_test(seeded, features, run)
                with replacing(path) as draft:
                    srsly.write_json(draft, result)
            result = srsly.read_json(path)
            results[system].append(result)
            took = "done before" if done else f"{result['seconds']:.0f} s of CPU"
            dev = f"dev macro-F1 {100 * max(result['dev']):.1f}"
            print(f"{system}, {run.name}: epoch {result['epoch']}, {dev} ({took})", flush=True)
    return results


def _train_and_test(config: Config, features: Features, run: Run) -> Result:
    trained, examples = features.for_system(config)
    train, dev, test = ([examples[number] for number in part] for part in (run.train, run.dev, run.test))
    start = time.process_time()
    nlp, history = fit(trained, train, dev)
    return {
        "test": score(nlp, test),
        "dev": history,
        "epoch": history.index(max(history)) + 1,
        "seconds": time.process_time() - start,
        "config": config.to_str(interpolate=False),
    }


def _digest(data: Any) -> str:
    return hashlib.sha256(srsly.json_dumps(data, sort_keys=True).encode()).hexdigest()[:10]
