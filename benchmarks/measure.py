"""Measures one system in this process. speed.py starts it."""

import json
import re
import sys
import time
from itertools import count, cycle
from pathlib import Path
from statistics import mean
from typing import Any

from systems import SYSTEMS, Factuality

#: The tenths of the long text are timed one after another, until all are done or this long has passed.
_TENTHS_SECONDS = 3


def measure(name: str, model: str, path: Path, launched: float) -> dict[str, Any]:
    system = SYSTEMS[name](model)
    system.seconds(["The dam did not burst."])
    result: dict[str, Any] = {"start_up_seconds": time.time() - launched}
    workload = json.loads(path.read_text())
    system.seconds(workload["warm_up"])
    result["words_a_second"] = count_words(workload["timed"]) / system.seconds(workload["timed"])
    result["peak_mb"] = megabytes("VmHWM")
    if name in ("base", "small") and isinstance(system, Factuality):
        if workload["stream_seconds"]:
            result["stream"] = _stream(system, workload["all"], workload["stream_seconds"])
        if workload["long"]:
            result["long"] = _long_text(system, workload["long"])
    return result


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def _stream(system: Factuality, texts: list[str], seconds: float) -> dict[str, Any]:
    """One `nlp.pipe` over an endless stream. For each quarter of its articles, the most memory that was in use."""
    endless = (f"Report {number}: {text}" for number, text in zip(count(), cycle(texts)))
    memory: list[float] = []
    words, start = 0, time.perf_counter()
    for doc in system.nlp.pipe(endless):
        words += count_words([doc.text])
        memory.append(megabytes("VmRSS"))
        if time.perf_counter() - start > seconds and len(memory) >= 4:
            break
    quarters = [max(memory[len(memory) * part // 4 : len(memory) * (part + 1) // 4]) for part in range(4)]
    return {"articles": len(memory), "words": words, "quarters_mb": quarters}


def _long_text(system: Factuality, sentences: list[str]) -> dict[str, Any]:
    """The whole text against its tenths. The tenths come second, so that any cache favours them."""
    text = "\n\n".join(sentences)
    start = time.perf_counter()
    doc = system.nlp(text)
    seconds = time.perf_counter() - start
    reached_end = any(span.start_char >= len(text) - len(sentences[-1]) for span in doc.spans["factuality"])
    peak = megabytes("VmHWM")
    del doc

    ends = [word.end() for word in re.finditer(r"\S+", text)]
    cuts = [0, *(ends[len(ends) * part // 10 - 1] for part in range(1, 11))]
    tenths: list[float] = []
    while len(tenths) < 10 and sum(tenths) < _TENTHS_SECONDS:
        start = time.perf_counter()
        system.nlp(text[cuts[len(tenths)] : cuts[len(tenths) + 1]])
        tenths.append(time.perf_counter() - start)
    return {"words": len(ends), "seconds": seconds, "tenth_seconds": mean(tenths), "peak_mb": peak, "end": reached_end}


def megabytes(field: str) -> float:
    """From Linux's /proc. The peak that `getrusage` gives would include the parent's."""
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields[field].split()[0]) * 1024 / 1e6


if __name__ == "__main__":
    name, model, given, result, launched = sys.argv[1:]
    Path(result).write_text(json.dumps(measure(name, model, Path(given), float(launched))))
