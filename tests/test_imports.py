"""Each folder is one stage of a text's way, and imports only from those below it."""

import ast
from importlib.util import resolve_name
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "spacy_factuality"
#: From the top down.
STAGES = [
    *("__main__", "__init__", "cli", "ray_data", "batch", "views", "coverage", "files", "training", "baselines"),
    *("pipeline", "claims", "verdicts", "events", "mentions", "encoders", "corpora", "reports", "results", "text"),
    *("migrations", "console"),
]


def stage_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imported_stages(path):
    """Late imports, inside a function, count too."""
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            source = [resolve_name("." * node.level + (node.module or ""), package)] if hasattr(node, "level") else []
            for alias in node.names:
                top, stage, *_ = *".".join([*source, alias.name]).split("."), None
                if top == PACKAGE.name:
                    yield stage if stage in STAGES else "__init__"


def imports():
    return {(stage_of(path), stage) for path in PACKAGE.rglob("*.py") for stage in imported_stages(path)}


def test_every_folder_has_its_place():
    assert {stage_of(path) for path in PACKAGE.rglob("*.py")} == set(STAGES)


def test_imports_point_down():
    found = imports()
    assert {("pipeline", "text"), ("training", "console"), ("ray_data", "batch")} <= found
    assert [(user, used) for user, used in found if STAGES.index(used) < STAGES.index(user)] == []


def test_migrations_import_nothing_of_ours_and_only_training_imports_baselines():
    between = {(user, used) for user, used in imports() if user != used}
    assert [used for user, used in between if user == "migrations"] == []
    assert {user for user, used in between if used == "baselines"} <= {"training"}
