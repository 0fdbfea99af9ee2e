"""The manual's links lead somewhere, and its opening examples run."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from lstt_core.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("name", ["README.md", "docs/library.md"])
def test_the_first_python_example(name, capsys):
    code = re.search(r"```python\n(.*?)```", (ROOT / name).read_text(encoding="utf-8"), re.DOTALL)
    exec(code[1], {})
    assert "The samples differ" in capsys.readouterr().out


def test_the_tutorial_shows_what_its_calls_print(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)
    assert [kind for kind, _ in blocks] == ["python", *["console"] * 4, "python", "text"]
    for kind, text in blocks:
        if kind == "python":
            exec(text, {})
        elif kind == "text":
            assert capsys.readouterr().out.split() == text.split()
        else:
            call, _, shown = text.partition("\n")
            assert CliRunner().invoke(main, call.split()[2:]).stdout == shown


ARCHITECTURE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def test_the_architecture_names_every_package_and_no_file_that_is_gone():
    for folder in ("lstt_core", "pages/ui"):
        for package in (ROOT / folder).rglob("*/__init__.py"):
            assert f"{package.parent.name}/" in ARCHITECTURE, package
    files = [path.as_posix() for path in ROOT.glob("[!.]*/**/*.py")] + ["/app.py"]
    described = re.sub(r"## Adding.*?(?=\n## (?!Adding))", "", ARCHITECTURE, flags=re.DOTALL)
    for name in re.findall(r"`([\w/]+\.py)`", described):
        assert any(path.endswith(f"/{name}") for path in files), name


def test_a_statistic_takes_one_file_and_one_entry(tmp_path):
    """Follows the manual's recipe on a copy of the project."""
    for folder in ("lstt_core", "pages", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    code = re.search(r"## Adding a statistic.*?```python\n(.*?)```", ARCHITECTURE, re.DOTALL)[1]
    (tmp_path / "lstt_core/stats/means.py").write_text(code, encoding="utf-8")
    methods = tmp_path / "lstt_core/stats/methods.py"
    entry = "from lstt_core.stats.means import MeansStatistic\nSTATISTICS = (MeansStatistic, "
    text = methods.read_text(encoding="utf-8")
    methods.write_text(text.replace("STATISTICS = (", entry), encoding="utf-8")
    uses = """
from tests.compatibility.internals import lstt_command, open_screen, workbench_result
table = "tests/compatibility/stored/arms.csv"
assert "Means" in lstt_command("compare", table, "--group", "arm", "--method", "means").stdout
study = "power --scenario shift --sizes 20 --trials 2 --method means --out study.csv"
assert lstt_command(*study.split()).exit_code == 0
assert workbench_result(open_screen("workbench", "test=means&v=1"), 9).method == "means"
"""
    subprocess.run([sys.executable, "-c", uses], cwd=tmp_path, check=True)
