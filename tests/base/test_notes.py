import copy
import json
import pickle

from lstt_core.base.notes import Note, kind_of, of_kind


def test_a_note_is_a_string_that_keeps_its_kind():
    note = Note("Each ID repeats.", "dependence")
    assert json.dumps([note]) == '["Each ID repeats."]'
    for same in (pickle.loads(pickle.dumps(note)), copy.deepcopy(note)):
        assert (same, kind_of(same)) == ("Each ID repeats.", "dependence")
    assert of_kind(["The rows are not independent.", note], "dependence") == [note]
