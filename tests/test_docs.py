"""The docs' examples run, and their tables match the product."""

import re

import pytest

import leastwise as lw
from core.families.catalogue import FAMILIES
from tests.references import ROOT


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "path",
    [
        path
        for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
        if blocks(path, "python")
    ],
    ids=lambda path: path.name,
)
def test_the_python_examples_run(path, capsys):
    exec("\n".join(blocks(path, "python")), {})
    assert capsys.readouterr().out


def test_the_example_analysis_file_opens():
    (text,) = blocks(ROOT / "docs/sharing.md", "json")
    assert lw.load_analysis(text.encode()).fit.params == pytest.approx({"a": 0.5, "b": 2**0.5})


def test_the_listed_formulas_are_the_families_own():
    listed = re.findall(
        r"^\| `(\w+)` \| `([^`]+)`", (ROOT / "docs/families.md").read_text("utf-8"), re.MULTILINE
    )
    assert len(listed) > 20
    assert listed == [(name, FAMILIES[name].formula) for name, _ in listed]


def test_links_between_the_docs_lead_somewhere():
    for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for name, anchor in re.findall(r"\]\(([\w/.]+)(?:#([\w-]+))?\)", path.read_text("utf-8")):
            content = (path.parent / name).read_bytes().lower()
            assert not anchor or f"# {anchor.replace('-', ' ')}\n".encode() in content
