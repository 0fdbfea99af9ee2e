"""The trials of a visitor's earlier studies, which a related study need not run again."""

import json

from lstt_core.experiments.counts import Count
from lstt_core.experiments.run import StudyRun
from lstt_core.experiments.study import Cell, Study

KEPT_FAMILIES = 20
# These say which trials a study runs, and change the outcome of none.
EXTENT = {"methods", "options", "sizes", "size_ratio", "effects", "etas", "trials"}


class StudyMemory:
    """Holds one run, and of the earlier ones only the counts, not their tables."""

    def __init__(self) -> None:
        self._run: StudyRun | None = None
        self._families: dict[str, dict[Cell, Count]] = {}

    def run_of(self, study: Study) -> StudyRun:
        held = self._run
        if held is not None:
            same_name = held.study.sampler.name == study.sampler.name
            if same_name and held.study.settings == study.settings:
                return held
            self._keep(held)
        known = self._families.get(_family(study), {})
        counts = {
            cell: known[cell]
            for cell in study.cells
            if cell in known and known[cell].trials <= study.trials
        }
        self._run = StudyRun(study, counts)
        return self._run

    def _keep(self, run: StudyRun) -> None:
        if not run.done:
            return
        family = _family(run.study)
        known = self._families[family] = self._families.pop(family, {})
        for cell, count in run.counts.items():
            if count.trials > known.get(cell, Count()).trials:
                known[cell] = count
        if len(self._families) > KEPT_FAMILIES:
            del self._families[next(iter(self._families))]


def _family(study: Study) -> str:
    # The path of a search depends on its sizes and trials.
    free = EXTENT if study.target_power is None else {"methods", "options"}
    return json.dumps({name: value for name, value in study.settings.items() if name not in free})
