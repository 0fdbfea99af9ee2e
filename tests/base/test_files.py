import errno
import os
import tempfile
from types import SimpleNamespace

import pytest

from lstt_core import InputError
from lstt_core.base import snippets, wording
from lstt_core.base.files import check_output, write_file


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.csv").write_bytes(b"a,b\n")
    return tmp_path / "old.csv"


def test_a_write_that_fails_halfway_leaves_the_old_file_and_no_draft(old, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="cannot be written: No space"):
        write_file(old, b"new")
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"a,b\n"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_link_and_a_private_mode_survive(old):
    link = old.with_name("link.csv")
    link.symlink_to(old)
    old.chmod(0o600)
    write_file(link, b"new")
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )


def test_only_our_own_files_may_be_replaced(old):
    twin = old.with_name("twin.csv")
    twin.hardlink_to(old)
    with pytest.raises(InputError, match="is an input"):
        check_output(twin, ["-", str(old)])
    with pytest.raises(InputError, match="another kind"):
        check_output(old, mark=b"<html")
    with pytest.raises(InputError, match="cannot be written"):
        check_output(old.parent / "nowhere" / "new.csv")
    check_output(old, mark=b"a,b")
    check_output(old.with_name("new.csv"), [old], b"<html")
    assert sorted(path.name for path in old.parent.iterdir()) == ["old.csv", "twin.csv"]


def test_a_folder_that_windows_refuses_is_tried_once(tmp_path, monkeypatch):
    tries = []

    def refuse(*given, **more):
        tries.append(given)
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(os, "open", refuse)
    monkeypatch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(tempfile, "TMP_MAX", 5)
    with pytest.raises(InputError, match="Permission denied"):
        check_output(tmp_path / "new.csv")
    monkeypatch.undo()
    assert len(tries) == 1


@pytest.mark.parametrize(
    ("text", "word"),
    [("mass", "mass"), ("Bo's a&b", '"Bo\'s a&b"'), ("Bo's $(pay)", "'Bo''s $(pay)'")],
)
def test_a_word_for_the_shells_of_windows(text, word, monkeypatch):
    monkeypatch.setattr(wording, "sys", SimpleNamespace(platform="win32"))
    assert snippets.name_flags("--exclude", [text]) == f"--exclude {word}"
