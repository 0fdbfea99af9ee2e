"""The study file: a tidy CSV that holds its own settings, and from which a run resumes."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from lstt_core.base.errors import InputError
from lstt_core.base.files import write_file
from lstt_core.base.spreadsheet import number_text, to_csv
from lstt_core.base.wording import count, listing
from lstt_core.base.work import Progress
from lstt_core.base.workers import Workers, WorkersFailed
from lstt_core.experiments.run import StudyRun
from lstt_core.experiments.study import Cell, Count, Study
from lstt_core.version import __version__

FORMAT_VERSION = 1
SAVE_SECONDS = 2.0
RATES = ["rejection_rate", "rate_low", "rate_high"]
COLUMNS = {
    **dict.fromkeys(["data", "method", "truth"], str),
    **dict.fromkeys(["m", "n"], int),
    **dict.fromkeys(["eta", "effect", "level"], float),
    **dict.fromkeys(["trials", "rejections"], int),
    **dict.fromkeys(RATES, float),
    "lstt_version": str,
}
# With the counts, these columns are what resuming reads.
KEY = ["method", "truth", "m", "n", "eta", "effect", "level"]
OTHER_NAME = "Choose another file name, or delete the file to start anew."


@dataclass(frozen=True, eq=False)
class SavedStudy:
    settings: dict[str, Any]
    table: pd.DataFrame


def study_csv(run: StudyRun) -> bytes:
    """The cells that have trials. The settings stand once, as JSON in the first row."""
    table = run.table().query("trials > 0").round(dict.fromkeys(RATES, 6))
    settings = json.dumps(run.study.settings, allow_nan=False)
    table.insert(table.columns.get_loc("lstt_version"), "format_version", FORMAT_VERSION)
    table["settings"] = [settings if row == 0 else "" for row in range(len(table))]
    return to_csv(table, exact=True)


def read_study(path: Path) -> SavedStudy:
    try:
        # As text first, because pandas' own parser can miss a number's last bit.
        table = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])
        (version,) = table["format_version"].astype(int).unique()
        if version == FORMAT_VERSION:
            (text,) = table["settings"].dropna()
            table = table[list(COLUMNS)].fillna({"lstt_version": "unknown"}).astype(COLUMNS)
            return SavedStudy(dict(json.loads(text)), table)
    except OSError as error:
        raise InputError(f"'{path}' cannot be read: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, OverflowError):
        raise InputError(f"'{path}' is not a study file, or is damaged. {OTHER_NAME}") from None
    raise InputError(
        f"'{path}' has format version {version}, and this lstt reads version {FORMAT_VERSION}. "
        "Update lstt, or choose another file name."
    )


def resume(study: Study, path: Path, tell: Callable[[str], object]) -> StudyRun:
    """The run that `path` holds, or a new one if there is no file. Any other file is refused."""
    if path.exists() and not path.is_file():
        raise InputError(f"'{path}' is not an ordinary file. Choose another file name.")
    if not path.exists() or path.stat().st_size == 0:
        return StudyRun(study)
    saved = read_study(path)
    if changes := _changes(saved.settings, study.settings):
        raise InputError(f"'{path}' holds a study with other settings: {changes}. {OTHER_NAME}")
    counts = _counts(study, saved.table)
    if counts is None:
        raise InputError(f"'{path}' is damaged: its rows do not fit its settings. {OTHER_NAME}")
    # A test may change between versions, so no cell mixes their trials. A search ends some early.
    due = StudyRun(study, counts).due()
    foreign = {cell: made for cell, made in counts.items() if made.version != __version__}
    begun = {cell for cell, made in foreign.items() if made.trials < due.get(cell, study.trials)}
    run = StudyRun(study, {cell: made for cell, made in counts.items() if cell not in begun})
    if run.done:
        tell(f"Found {run.done:,} finished trials in {path}.")
    if foreign:
        versions = listing(sorted({made.version for made in foreign.values()}))
        kept = count(len(foreign) - len(begun), "finished cell")
        again = f", and starting {count(len(begun), 'unfinished cell')} again" if begun else ""
        tell(
            f"This is lstt {__version__}, and its tests may differ from those of {versions}, "
            f"which worked on {path}. Keeping {kept} from then{again}."
        )
    return run


def finish(run: StudyRun, path: Path, workers: Workers, progress: Progress | None = None) -> None:
    """Run to the end. Saves when a cell is finished, now and then before, and on the way out."""
    saved_at, saved = time.monotonic(), run.done
    try:
        for cell in run.work(workers):
            if cell not in run.pending() or time.monotonic() - saved_at > SAVE_SECONDS:
                write_file(path, study_csv(run))
                saved_at, saved = time.monotonic(), run.done
            if progress is not None:
                progress(run.done, run.total)
    except WorkersFailed as error:
        kept = " What was finished is saved: run the same command again to go on."
        raise WorkersFailed(f"{error}{kept if run.done else ''}") from None
    finally:
        if run.done > saved:
            write_file(path, study_csv(run))


def _changes(saved: dict[str, Any], wanted: dict[str, Any]) -> str:
    if ("scenario" in saved) != ("scenario" in wanted):
        return "it is of a scenario" if "scenario" in saved else "it is of a table"
    names = [name for name in saved | wanted if saved.get(name) != wanted.get(name)]
    if saved.get("design", {}) != wanted.get("design", {}):
        names = ["design"]
    if {"table_sha256", "group_sizes", "columns", "kinds"} & set(names):
        return "its table, groups or columns differ"
    # The options follow from the tests and the scenario, and are long.
    names = [name for name in names if name != "options"] or names
    return "; ".join(
        f"{name} is {json.dumps(saved.get(name))} there and {json.dumps(wanted.get(name))} here"
        for name in names
    )


def _as_written(key: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(number_text(part) if isinstance(part, int | float) else part for part in key)


def _counts(study: Study, table: pd.DataFrame) -> dict[Cell, Count] | None:
    """None unless every row belongs to the study, and every cell in the table is whole."""
    keys = table[KEY].astype(object).where(table[KEY].notna(), None).itertuples(index=False)
    found = table[["trials", "lstt_version", "rejections"]].itertuples(index=False)
    rows = dict(zip(map(_as_written, keys), found, strict=True))
    counts = {}
    for cell in study.cells:
        point = cell.method, *vars(cell.point).values()
        keys = [_as_written((*point, level)) for level in study.levels]
        if all(key in rows for key in keys):
            (trials, *others), versions, hits = zip(*map(rows.__getitem__, keys), strict=True)
            if set(others) <= {trials} and 0 <= min(hits) <= max(hits) <= trials <= study.trials:
                counts[cell] = Count(trials, hits, versions[0])
    return counts if len(counts) * len(study.levels) == len(table) else None
