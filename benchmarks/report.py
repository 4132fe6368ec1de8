"""The measurements as Markdown tables."""

from typing import Any

import torch
from measure import count_words

#: A system, the one that its speed is divided by, and the least that the ratio should be.
RATIOS = [("base", "paper", 20), ("base", "encoder", 0.8), ("small", "negspacy", 5), ("base-bf16", "base", None)]
LONG_RATIO, LONG_MB = 12, 3000


def report(measured: dict[str, Any], workload: dict[str, Any]) -> str:
    cpu = torch.cpu.get_capabilities()
    article_words = count_words(workload["all"]) / len(workload["all"])
    setting = (
        f"{cpu.get('cpu_name')}, {'with' if cpu.get('avx512_bf16') else 'without'} bf16; threads: "
        f"{torch.get_num_threads()}. Timed: {len(workload['timed']):,} articles, {count_words(workload['timed']):,} "
        f"words. The file's mean article has {article_words:,.0f} words."
    )
    speeds, ratios, longs, streams = [], [], [], []
    for name, result in measured.items():
        rate = result["words_a_second"]
        hours = 1e8 * article_words / rate / 3600
        speeds.append([name, rate, f"{result['start_up_seconds']:.1f}", result["peak_mb"], hours])
        if long := result.get("long"):
            ratio = long["seconds"] / long["tenth_seconds"]
            met = ratio <= LONG_RATIO and long["peak_mb"] < LONG_MB and long["end"]
            times = [f"{value:.2f}" for value in (long["seconds"], long["tenth_seconds"], ratio)]
            longs.append([name, long["words"], *times, long["peak_mb"], long["end"], met])
        if stream := result.get("stream"):
            streams.append([name, stream["articles"], stream["words"], *stream["quarters_mb"]])
    for name, other, least in RATIOS:
        if name in measured and other in measured:
            ratio = measured[name]["words_a_second"] / measured[other]["words_a_second"]
            ratios.append([f"{name} / {other}", f"{ratio:.2f}", *([str(least), ratio >= least] if least else ["", ""])])
    long_target = f"Ratio at most {LONG_RATIO}, under {LONG_MB:,} MB"
    tables = [
        _table(["System", "Words a second", "Start-up, s", "Peak MB", "Hours for 100 million articles"], speeds),
        _table(["Speed", "Ratio", "Target", "Met"], ratios),
        _table(["Long text", "Words", "Seconds", "A tenth, s", "Ratio", "Peak MB", "End labelled", long_target], longs),
        _table(["Stream", "Articles", "Words", "MB, first quarter", "Second", "Third", "Last"], streams),
    ]
    return "\n\n".join([setting, *filter(None, tables)])


def _table(header: list[str], rows: list[list[Any]]) -> str:
    lines = [header, ["---"] * len(header), *rows] if rows else []
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(value: str | bool | float) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{value:,.0f}"
