"""Small studies, and a way to run them."""

from lstt_core.base.workers import Workers
from lstt_core.experiments.run import StudyRun
from lstt_core.experiments.samplers import ScenarioSampler
from lstt_core.experiments.study import Study
from lstt_core.experiments.study_file import resume


def small_study(sizes=(10, 30), methods=("mmd", "energy"), **changes):
    settings = {"trials": 25, "n_resamples": 19, "seed": 3} | changes
    return Study(ScenarioSampler("shift", sizes), methods, **settings)


def completed(study, workers=None, counts=None):
    run = StudyRun(study, counts)
    for _ in run.work(workers or Workers()):
        pass
    assert run.finished
    return run


def resumed(study, path):
    return resume(study, path, tell=print)
