"""Data flows one way: a module imports only from its own layer and those above it."""

import ast

import pytest

from tests.references import ROOT

LAYERS = [
    "notices",
    "figures",
    "formula",
    "data",
    "families",
    "spec",
    "solve",
    "estimation",
    "inference",
    "explain",
    "charts",
    "results",
    "transforms",
    "fitting",
    "analysis",
    "exports",
    "report",
    "api",
]
MODULES = [path for path in (ROOT / "core").rglob("*.py") if path.name != "__init__.py"]


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.stem)
def test_core_imports_run_one_way_and_never_reach_streamlit(path):
    package = path.relative_to(ROOT / "core").with_suffix("").parts
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert "streamlit" not in ast.unparse(node)
        if isinstance(node, ast.ImportFrom) and node.level == len(package):
            for name in [node.module] if node.module else [alias.name for alias in node.names]:
                assert LAYERS.index(name.split(".")[0]) < LAYERS.index(package[0]), name
