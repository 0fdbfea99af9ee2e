"""What release 1.0 wrote. Nothing in `stored/` may ever be regenerated or edited.

The tests here use only what that release's manual lists, and pin no prose. Where they need an
internal name, they take it from `internals.py`, the one file that may follow a reorganisation.
"""

import json
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("stored")


def stored(name):
    return json.loads((STORED / f"{name}.json").read_text(encoding="utf-8"))


def close(expected):
    """The last digits of a fit vary with the machine's linear algebra."""
    return pytest.approx(expected, rel=1e-4, abs=1e-5)


def assert_same_form(fresh, old):
    """Every old key is still there with its type. A later release may add keys."""
    if isinstance(old, dict):
        assert fresh.keys() >= old.keys()
        for key, value in old.items():
            assert_same_form(fresh[key], value)
    elif isinstance(old, list):
        assert isinstance(fresh, list)
    elif old is not None:
        assert type(fresh) is type(old)


def assert_same_comparison(fresh, old):
    assert_same_form(fresh, old)
    exact = "format_version method pvalue n_resamples n_extreme seed level differs names sizes"
    for key in exact.split():
        assert fresh[key] == old[key], key
    for key in ("statistic", "pvalue_interval"):
        assert fresh[key] == close(old[key]), key
    assert fresh["settings"].items() >= old["settings"].items()
    assert fresh["source"].items() >= old["source"].items()
    for key, name in (("columns", "name"), ("pairs", "names")):
        assert [(one[name], one["pvalue"], one["differs"]) for one in fresh[key]] == [
            (one[name], one["pvalue"], one["differs"]) for one in old[key]
        ]
    assert [(one["name"], one["kind"], one["used"]) for one in fresh["plan"]] == [
        (one["name"], one["kind"], one["used"]) for one in old["plan"]
    ]
    for key in ("columns", "pairs", "plan", "typical_rows"):
        for new_entry, old_entry in zip(fresh[key], old[key], strict=False):
            assert_same_form(
                new_entry, old_entry | ({"values": {}} if "values" in old_entry else {})
            )
