"""The trials of a visitor's earlier studies, which a related study need not run again."""

import json
from collections import deque

from lstt_core.experiments.counts import Count
from lstt_core.experiments.run import StudyRun
from lstt_core.experiments.study import Cell, Study

KEPT_RUNS = 50
# These say which trials a study runs, and change the outcome of none.
EXTENT = {"methods", "options", "sizes", "size_ratio", "effects", "etas", "trials"}


class StudyMemory:
    """Holds one run, and of the earlier ones only the counts, not their tables."""

    def __init__(self) -> None:
        self._run: StudyRun | None = None
        self._earlier: deque[tuple[str, dict[Cell, Count]]] = deque(maxlen=KEPT_RUNS)

    def run_of(self, study: Study) -> StudyRun:
        held = self._run
        if held is not None:
            same_name = held.study.sampler.name == study.sampler.name
            if same_name and held.study.settings == study.settings:
                return held
            if held.pace.units:
                self._earlier.append((_family(held.study), held.counts))
        run = self._run = StudyRun(study)
        family = _family(study)
        for counts in (counts for name, counts in self._earlier if name == family):
            for cell in counts.keys() & run.counts.keys():
                if run.counts[cell].trials < counts[cell].trials <= study.trials:
                    run.counts[cell] = counts[cell]
        return run


def _family(study: Study) -> str:
    return json.dumps({name: value for name, value in study.settings.items() if name not in EXTENT})
