from lstt_core.base.notes import of_kind
from lstt_core.tables.two_tables import TwoTables
from lstt_core.workbench.choices import Choices
from tests.frames import measurements


def used(plan):
    return {column.name: column.kind for column in plan.used}


def test_choices_go_by_name_and_wait_for_a_column_that_is_absent():
    a, b = (
        measurements(seed)[["height"]].assign(Score=1 + measurements(1).index % 3)
        for seed in (1, 2)
    )
    choices = Choices({"height": False, "gone": True}, {"score": "category", "lost": "date"})
    plan, refused = choices.plan(TwoTables(a, b))
    assert (used(plan), refused) == ({"Score": "category"}, {})


def test_a_choice_that_no_longer_fits_is_named_and_spoils_no_other():
    a = measurements(1)[["height", "weight"]].assign(extra=lambda frame: frame["height"] * 2)
    b = measurements(2)[["height", "weight"]]
    plan, refused = Choices({"extra": True, "height": False}).plan(TwoTables(a, b))
    assert (used(plan), list(refused)) == ({"weight": "number"}, ["extra"])
    assert "'extra' does not fit" in of_kind(plan.notes, "caution")[0]
