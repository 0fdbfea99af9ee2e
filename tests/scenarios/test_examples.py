import pandas as pd
import pytest

from lstt_core.scenarios.examples import EXAMPLES
from lstt_core.workbench.pixels import compare_pixels
from lstt_core.workbench.sources import FromExample, example_groups


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_each_example_holds_its_starting_comparison(example):
    frame = example.load()
    counts = frame[example.group].astype(str).value_counts()
    assert min(counts[value] for value in example.groups) >= 25
    assert all(pd.api.types.is_numeric_dtype(frame[column]) for column in example.columns)


@pytest.mark.parametrize(
    "key", [k for k, e in EXAMPLES.items() if e.listed and "within" in e.design]
)
def test_an_example_of_subgroups_has_both_groups_in_several(key):
    example = EXAMPLES[key]
    frame = example.load()
    counts = pd.crosstab(frame[example.design["within"]], frame[example.group])
    assert (counts[list(example.groups)].min(axis=1) >= 4).sum() >= 3


def test_the_pixels_that_differ_are_where_an_8_closes_its_loops():
    digits = EXAMPLES["digits"]
    found = compare_pixels(FromExample(digits.key, digits.group, digits.groups, digits.columns))
    three, eight = found.means
    assert found.differs[2:6, 2].all() and (eight > three)[2:6, 2].all()
    assert not found.differs[:, 0].any()
    assert list(example_groups(digits.key)) == ["digit"]
