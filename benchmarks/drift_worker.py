"""Answers for pairs of tables: `python drift_worker.py lstt|evidently FOLDER`.

It runs in Evidently's own environment too, and so imports nothing else of this project.
"""

import json
import resource
import sys
import time
import warnings
from pathlib import Path

import pandas as pd


def lstt(a: pd.DataFrame, b: pd.DataFrame) -> list[bool]:
    from lstt_core import compare

    result = compare(a, b, rng=0)
    return [result.differs, any(finding.differs for finding in result.findings)]


def evidently(a: pd.DataFrame, b: pd.DataFrame) -> list[bool]:
    from evidently import Report
    from evidently.presets import DataDriftPreset

    drifted = Report([DataDriftPreset()]).run(current_data=b, reference_data=a).dict()["metrics"][0]
    share, most = drifted["value"]["share"], drifted["config"]["drift_share"]
    return [bool(share >= most), bool(share > 0)]


def main(tool: str, folder: str) -> None:
    """Prints each pair's two answers, its processor time, and the peak memory so far in GB."""
    warnings.simplefilter("ignore")
    answer, found = {"lstt": lstt, "evidently": evidently}[tool], []
    for first in sorted(Path(folder).glob("*.a")):
        tables = pd.read_csv(first), pd.read_csv(first.with_suffix(".b"))
        started = time.process_time()
        answers = answer(*tables)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
        found.append([*answers, time.process_time() - started, peak])
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
