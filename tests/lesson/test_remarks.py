"""Each remark must be true of the numbers beside it."""

import numpy as np
import pytest

from lstt_core.lesson import remarks


@pytest.mark.parametrize(
    ("divided", "direct", "said"),
    [
        (0.304, 0.096, "Dividing is **3.0 times** as far from the truth."),
        (0.12, 0.10, "about equally good."),
        (0.37, 0.49, "the direct fit is **1.3 times** as far from the truth."),
    ],
)
def test_the_race_is_called_from_the_printed_errors(divided, direct, said):
    assert remarks.on_contest(divided, direct, 0).endswith(said)


def test_a_tally_that_is_far_from_the_level_is_not_called_near():
    pvalues = np.tile(np.linspace(0.01, 1, 100), (2, 1)).T.round(2)
    assert "**5 of 100**. That agrees with" in remarks.on_errors(pvalues, 0.05)
    assert "**20 of 100**. By rare chance, that is far" in remarks.on_errors(pvalues / 4, 0.05)
