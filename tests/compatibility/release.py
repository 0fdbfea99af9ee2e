"""What the releases wrote, and how much of it a later one must repeat.

The promise is "What stays stable" in docs/library.md, and the tests here hold no more than that.
Where they need an internal name, they take it from `internals.py`.
"""

import json
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("stored")
STORED_1_1 = Path(__file__).with_name("stored-1.1")
# Only these repeat their digits, and only on the same arrays: a table's column plan may change.
FIXED_FORMULAS = ("classic", "mmd", "energy")
# The keys of these objects are the names of whichever columns the plan chose.
BY_COLUMN = ("kinds", "values")


def stored(name, folder=STORED):
    return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))


def close(expected):
    """The last digits of a fit vary with the machine's linear algebra."""
    return pytest.approx(expected, rel=1e-4, abs=1e-5)


def strict_json(result):
    return json.loads(json.dumps(result.to_dict(), allow_nan=False))


def assert_same_form(fresh, old):
    """Every old key is still there with its type. A later release may add keys."""
    assert type(fresh) is type(old)
    if isinstance(old, dict):
        assert fresh.keys() >= old.keys()
        for key, value in old.items():
            if value is not None:
                assert_same_form(fresh[key], type(value)() if key in BY_COLUMN else value)
    elif isinstance(old, list) and old:
        # Entries may come in another order, and so have their nulls in other places.
        for entry in fresh:
            if isinstance(entry, dict):
                assert entry.keys() >= old[0].keys()
                known = {key: value for key, value in old[0].items() if entry[key] is not None}
                assert_same_form(entry, known)


def assert_counted_p(record):
    assert record["pvalue"] == (1 + record["n_extreme"]) / (1 + record["n_resamples"])


def assert_same_question(fresh, old):
    """The same tables went to the same test, and the answer has the form that it had."""
    assert_same_form(fresh, old)
    for key in ("format_version", "method", "n_resamples", "seed", "level", "names", "sizes"):
        assert fresh[key] == old[key], key
    for key in old["settings"].keys() - {"columns", "kinds"}:
        assert fresh["settings"][key] == old["settings"][key], key
    assert_counted_p(fresh)
    assert not fresh["differs"] or fresh["pvalue"] <= fresh["level"]
    assert {one["name"] for one in fresh["plan"]} >= {one["name"] for one in old["plan"]}
    assert {one["name"] for one in fresh["columns"]} == used_kinds(fresh).keys()


def used_kinds(record):
    return {one["name"]: one["kind"] for one in record["plan"] if one["used"]}


def assert_choices_hold(record, columns=None, include=(), exclude=(), kinds=None, **_):
    """Whatever else the plan decides, it does as it was told."""
    used = used_kinds(record)
    assert columns is None or used.keys() == set(columns)
    assert used.keys() >= set(include)
    assert not used.keys() & set(exclude)
    assert used.items() >= (kinds or {}).items()
