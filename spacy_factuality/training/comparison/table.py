"""Results in the form of the paper's tables."""

from statistics import mean, stdev

from wasabi import MarkdownRenderer

from ...results.metrics import AVERAGED_VERDICTS
from .runs import Result

_AVERAGES = {
    "Micro-F1": "micro_f",
    "Macro-F1": "macro_f",
    "Micro, n=1": "agreeing_micro_f",
    "Macro, n=1": "agreeing_macro_f",
    "Micro, n>1": "conflicting_micro_f",
    "Macro, n>1": "conflicting_macro_f",
}


def results_table(results: dict[str, list[Result]]) -> str:
    """Markdown: each test figure's mean and standard deviation over the runs that have gold for it."""
    rows = {system: [_figures(result["test"]) for result in runs] for system, runs in results.items()}
    columns = [
        name for name in (*AVERAGED_VERDICTS, *_AVERAGES) if any(name in run for runs in rows.values() for run in runs)
    ]
    cells = [
        [system, *(_spread([run[name] for run in runs if name in run]) for name in columns)]
        for system, runs in rows.items()
    ]
    return MarkdownRenderer().table(cells, ["System", *columns]).strip()


def _figures(scores: Result) -> dict[str, float]:
    present = [label for label in AVERAGED_VERDICTS if any(scores["verdict_confusion"][label].values())]
    figures = {label: scores["verdict_per_type"][label]["f"] for label in present}
    figures |= {name: scores[f"verdict_{key}"] for name, key in _AVERAGES.items()}
    return {name: 100 * value for name, value in figures.items() if value is not None}


def _spread(values: list[float]) -> str:
    return f"{mean(values):.1f} ± {stdev(values):.1f}" if len(values) > 1 else "".join(f"{v:.1f}" for v in values)
