"""The paper's experiment on its six data sets: what we ran, and the stored results."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd

from lstt_core.base.spreadsheet import to_csv
from lstt_core.experiments.study_file import SavedStudy, read_study

STORED = Path(__file__).parent / "stored"
METHODS = ("classic", "holdout", "aggregated", "mmd")
TRIALS = 100
SHUFFLES = 99
SEED = 2011
CREDIT = (
    "The experiment is from Sugiyama, Suzuki, Itoh, Kanamori and Kimura (2011), and the data "
    "sets from the collection of Rätsch, Onoda and Müller (2001)."
)


@dataclass(frozen=True)
class DataSet:
    key: str
    title: str
    etas: tuple[float, ...]

    @property
    def path(self) -> Path:
        return STORED / f"{self.key}.csv"

    def arguments(self, folder: Path, out: Path) -> list[str]:
        """What follows `lstt` in the command that makes this set's results."""
        return [
            *("power", str(folder / f"{self.key}.csv"), "--group", "class", "--values", "1", "-1"),
            *("--eta", ",".join(f"{eta:g}" for eta in self.etas), "--method", ",".join(METHODS)),
            *("--trials", str(TRIALS), "--permutations", str(SHUFFLES), "--seed", str(SEED)),
            *("--out", str(out)),
        ]


DATA_SETS = (
    DataSet("banana", "Banana", (0.002, 0.004, 0.008, 0.015, 0.03, 0.07)),
    DataSet("breast_cancer", "Breast cancer", (0.05, 0.1, 0.15, 0.25, 0.4, 0.65)),
    DataSet("diabetes", "Diabetes", (0.015, 0.025, 0.04, 0.07, 0.11, 0.18)),
    DataSet("flare_solar", "Flare solar", (0.01, 0.02, 0.03, 0.05, 0.08, 0.14)),
    DataSet("german", "German", (0.015, 0.03, 0.05, 0.08, 0.13, 0.22)),
    DataSet("heart", "Heart", (0.03, 0.045, 0.06, 0.09, 0.13, 0.2)),
)


@cache
def stored_results() -> dict[DataSet, SavedStudy]:
    return {data_set: read_study(data_set.path) for data_set in DATA_SETS}


def stored_csv() -> bytes:
    """The six sets' results as one table."""
    return to_csv(pd.concat(saved.table for saved in stored_results().values()))
