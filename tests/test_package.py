import doctest
import importlib
import subprocess
import sys
from pathlib import Path

import pytest

import lstt_core


def test_importing_the_library_stays_light():
    code = "import sys; from lstt_core import lstt; "
    code += "print({'pandas', 'plotly', 'streamlit'} & set(sys.modules))"
    output = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert output.stdout.strip() == "set()"


def test_every_public_name_exists():
    assert all(hasattr(lstt_core, name) for name in lstt_core.__all__)
    assert not hasattr(lstt_core, "no_such_name")


ROOT = Path(__file__).parents[1]
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for folder in ("lstt_core", "pages", "benchmarks", "scripts")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


def test_the_examples_are_found():
    assert {"lstt_core.api.arrays", "lstt_core.api.reading"} <= set(WITH_EXAMPLES)


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_the_docstrings(module):
    outcome = doctest.testmod(importlib.import_module(module))
    assert outcome.attempted > 0
    assert outcome.failed == 0


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (["--help"], {"numpy", "tqdm"}),
        (
            ["compare", str(ROOT / "tests/api/orders.csv"), str(ROOT / "tests/api/orders.csv")],
            {"plotly", "sklearn", "scipy.stats", "scipy.ndimage", "jinja2", "joblib", "tqdm"},
        ),
    ],
)
def test_a_command_imports_only_what_it_uses(arguments, unused):
    command = [sys.executable, "-X", "importtime", "-m", "lstt_core.cli", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "click" in imported and not imported & unused
