"""The paper's experiment on its six data sets: the stored results."""

from functools import cache
from pathlib import Path

import pandas as pd

from lstt_core.base.spreadsheet import to_csv
from lstt_core.experiments.study_file import SavedStudy, read_study

STORED = Path(__file__).parent / "stored"
CREDIT = (
    "The experiment is from Sugiyama, Suzuki, Itoh, Kanamori and Kimura (2011), and the data "
    "sets from the collection of Rätsch, Onoda and Müller (2001)."
)
# By the names of their files.
DATA_SETS = ("banana", "breast_cancer", "diabetes", "flare_solar", "german", "heart")


@cache
def stored_results() -> dict[str, SavedStudy]:
    return {name: read_study(STORED / f"{name}.csv") for name in DATA_SETS}


def stored_csv() -> bytes:
    """The six sets' results as one table."""
    return to_csv(pd.concat(saved.table for saved in stored_results().values()), exact=True)
