"""Times each system on the same articles, in turn, each in a fresh process. See README.md."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated, Any

import typer
from report import report
from systems import SYSTEMS
from workload import make_workload

from spacy_factuality.console import plain_errors, replacing


def main(
    articles: Annotated[Path, typer.Argument(help="Gold JSON Lines, such as corpus/public/fnc1-dev.jsonl.")],
    systems: Annotated[str, typer.Option(help="Which to run, separated by commas.")] = ",".join(SYSTEMS),
    words: Annotated[int, typer.Option(min=1, help="Whole articles are timed until this many words.")] = 25_000,
    long_words: Annotated[int, typer.Option(min=0, help="The long text's length. 0 skips its test.")] = 100_000,
    stream_seconds: Annotated[float, typer.Option(min=0, help="How long the stream runs. 0 skips it.")] = 15,
    base: Annotated[str, typer.Option(help="The model behind base, base-bf16 and encoder.")] = "base",
    small: Annotated[str, typer.Option(help="The model behind small.")] = "small",
    peer_python: Annotated[
        str, typer.Option(help="The Python that has negspacy.", show_default=False)
    ] = sys.executable,
    output: Annotated[Path | None, typer.Option(help="Write the measurements here too, as JSON.")] = None,
) -> None:
    names = [name.strip() for name in systems.split(",")]
    if unknown := [name for name in names if name not in SYSTEMS]:
        raise ValueError(f"There is no system {unknown[0]!r}. Choose from {', '.join(SYSTEMS)}.")
    if not shutil.which(peer_python):
        raise ValueError(f"There is no program {peer_python}. benchmarks/README.md says how to install the peers.")
    workload = make_workload(articles, words, long_words) | {"stream_seconds": stream_seconds}
    measured: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as folder:
        given, result = Path(folder) / "workload.json", Path(folder) / "result.json"
        given.write_text(json.dumps(workload))
        for name in names:
            print(f"Running {name}", file=sys.stderr)
            python = peer_python if name == "negspacy" else sys.executable
            arguments = [name, small if name == "small" else base, given, result, str(time.time())]
            if subprocess.run([python, Path(__file__).with_name("measure.py"), *arguments]).returncode == 0:
                measured[name] = json.loads(result.read_text())
    print(report(measured, workload))
    if output:
        with replacing(output) as draft:
            draft.write_text(json.dumps(measured, indent=2))
    if failed := [name for name in names if name not in measured]:
        raise ValueError(f"{', '.join(failed)} failed, as shown above. benchmarks/README.md says what each needs.")


if __name__ == "__main__":
    with plain_errors():
        typer.run(main)
