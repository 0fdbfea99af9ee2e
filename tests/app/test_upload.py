"""The upload cards and the plan editor, without a browser."""

from streamlit.testing.v1 import AppTest

from pages.ui.data.upload_groups import SIDE_BY_SIDE
from pages.ui.data.upload_slot import Slot
from tests.reading.helpers import workbook

THREE_GROUPS = b"x,g\n" + b"1.5,a\n2.5,b\n3.5,c\n4.5,a\n" * 2


def script():
    import streamlit as st

    from lstt_core import InputError
    from pages.ui.data.chooser import upload_tables
    from pages.ui.data.plan_editor import plan_editor

    try:
        st.session_state["tables"] = tables = upload_tables()
        st.session_state["plan"] = tables and plan_editor(tables)
    except InputError as error:
        st.error(str(error))


def screen(**files):
    app = AppTest.from_function(script, default_timeout=60)
    for side, data in files.items():
        app.session_state[f"upload-{side}"] = slot = Slot(side)
        slot.load(f"{side}.csv", data)
    app.run()
    assert not app.exception
    return app


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()


def test_p_and_q_can_be_chosen_and_swapped():
    app = screen(A=THREE_GROUPS)
    app.selectbox(key="upload-group").select("g").run()
    assert app.session_state["tables"].names == ("a", "b")
    for side, group, names in (("P", "c", "cb"), ("Q", "a", "ca"), ("P", "a", "ac")):
        app.selectbox(key=f"upload-{side}-of-g").set_value(group).run()
        assert (tables := app.session_state["tables"]).names == tuple(names)
    assert app.run().session_state["tables"] is tables

    app = screen(A=THREE_GROUPS, B=THREE_GROUPS)
    press(app, "Swap them")
    assert app.session_state["tables"].names == ("B.csv", "A.csv")


def test_a_column_for_each_group():
    app = screen(A=b"Control,Treated\n11.2,12.7\n9.4,14.9\n11.1,14.8\n9.3,\n")
    tables = app.session_state["tables"]
    assert (tables.names, len(tables.a), len(tables.b)) == (("Control", "Treated"), 4, 3)
    app = screen(A=b"low,mid,high\n11.2,12.7,1.5\n9.4,14.9,2.5\n11.1,14.8,3.7\n")
    assert app.session_state["tables"] is None
    app.selectbox(key="upload-group").select(SIDE_BY_SIDE).run()
    app.selectbox(key=f"upload-Q-of-{SIDE_BY_SIDE}").set_value("high").run()
    assert app.session_state["plan"].used[0].values.tolist() == [11.2, 9.4, 11.1, 1.5, 2.5, 3.7]


def test_one_group_says_so():
    app = screen(A=b"x,g\n1.5,a\n2.5,a\n")
    app.selectbox(key="upload-group").select("g").run()
    assert "only one value" in app.error[0].value


def test_two_sheets_of_one_workbook():
    book = workbook(old=[["x"], [1.5], [2.5]], new=[["x"], [3.5], [4.5]])
    app = screen(A=book, B=book)
    app.selectbox(key="upload-B-card-sheet").select("new").run()
    assert app.session_state["plan"].used[0].values.tolist() == [1.5, 2.5, 3.5, 4.5]


def test_a_bad_second_file_keeps_the_first():
    app = screen(A=THREE_GROUPS, B=b"a,b\n1,2\n3,4,5\n")
    assert "line 3" in app.error[0].value
    assert app.text[0].value == "A.csv"


def test_a_bad_override_keeps_the_table_and_a_good_one_mends_a_bad_file():
    slot = Slot("A")
    slot.load("a.csv", THREE_GROUPS)
    slot.override(separator="::")
    assert (len(slot.table.frame), "separator" in slot.failed.error) == (8, True)
    slot.load("b.csv", b"a,b\n1,2\n3\n5,6\n")
    assert slot.table.name == "a.csv"
    slot.override(pad_rows=True)
    assert (slot.table.name, slot.failed) == ("b.csv", None)


def test_a_new_file_with_the_old_name_has_another_identity():
    first, second = (screen(A=THREE_GROUPS, B=data) for data in (THREE_GROUPS, THREE_GROUPS[:-6]))
    assert first.session_state["plan"].fingerprint != second.session_state["plan"].fingerprint


def test_untick_all_and_reset():
    app = screen(A=THREE_GROUPS, B=THREE_GROUPS)
    for label, used in (("Untick all", 0), ("Reset", 2)):
        press(app, label)
        assert len(app.session_state["plan"].used) == used


def test_this_version_of_streamlit_lets_go_of_an_upload():
    def upload():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx
        from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec

        from pages.ui.data.upload_card import _release

        run, record = get_script_run_ctx(), UploadedFileRec("1", "a.csv", "text/csv", b"a")
        run.uploaded_file_mgr.add_file(run.session_id, record)
        _release(UploadedFile(record, None))
        st.session_state["held"] = run.uploaded_file_mgr.get_files(run.session_id, ["1"])

    assert AppTest.from_function(upload, default_timeout=60).run().session_state["held"] == []
