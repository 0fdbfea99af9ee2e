import pandas as pd
import pytest

from lstt_core.scenarios.examples import EXAMPLES


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_each_example_holds_its_starting_comparison(example):
    frame = example.load()
    counts = frame[example.group].astype(str).value_counts()
    assert min(counts[value] for value in example.groups) >= 25
    assert all(pd.api.types.is_numeric_dtype(frame[column]) for column in example.columns)
