import numpy as np
import pytest

from lstt_core.experiments.panels import figure_html, paper_sheet, study_sheet
from lstt_core.experiments.run import StudyRun
from lstt_core.experiments.samplers import ScenarioSampler, TableSampler
from lstt_core.experiments.study import PVALUE_LEVELS, Study
from lstt_core.samples.samples import as_samples
from tests.experiments.studies import completed, small_study

TABLE = as_samples(np.arange(30), np.arange(30) + 12)


def test_the_papers_picture_shows_the_rate_of_not_rejecting():
    run = completed(Study(TableSampler("t", TABLE, (0.2, 1)), ("mmd",), 20, 19))
    band, same, different = study_sheet(run).panels[0].figure.data
    rejected = run.table()["rejection_rate"]
    assert [*different.y, *same.y] == pytest.approx(list(1 - rejected))
    assert different.y[1] == 0
    assert band.y[0] > different.y[0] > band.y[-1]
    assert (different.line.dash, same.line.dash) == ("solid", "dot")


def test_the_axes_hold_still_while_a_study_fills_in():
    empty, full = (study_sheet(run(small_study())).panels[0] for run in (StudyRun, completed))
    assert empty.figure.layout == full.figure.layout


@pytest.mark.parametrize(
    ("sizes", "effects", "panels", "x"),
    [((5, 9), (0.5,), 1, [5, 9]), ((5,), (0, 1), 1, [0, 1]), ((5, 9), (0, 1), 2, [5, 9])],
)
def test_power_is_drawn_against_what_varies(sizes, effects, panels, x):
    sheet = study_sheet(StudyRun(Study(ScenarioSampler("shift", sizes, effects), ("mmd",))))
    assert [list(panel.figure.data[0].x) for panel in sheet.panels] == [x] * panels


def test_the_bars_of_p_add_up_to_the_rejection_rates():
    run = completed(small_study((10,), ("mmd",), levels=PVALUE_LEVELS))
    (bars,) = study_sheet(run).panels[0].figure.data
    assert list(np.cumsum(bars.y)) == pytest.approx([*run.table()["rejection_rate"], 1])


def test_the_stored_sheet_has_six_panels():
    titles = [panel.title for panel in paper_sheet().panels]
    assert titles == ["Banana", "Breast cancer", "Diabetes", "Flare solar", "German", "Heart"]


def test_a_tables_name_stays_text_in_the_figure_file():
    name = "<script>steal()</script>"
    page = figure_html(
        "t", study_sheet(StudyRun(Study(TableSampler(name, TABLE, (1,)), ("mmd",)))), ""
    )
    assert name not in page
    assert "&lt;script&gt;steal()" in page
