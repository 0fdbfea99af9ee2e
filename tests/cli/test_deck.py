import shutil
from pathlib import Path

import pytest

from lstt_core.cli import deck
from tests.compatibility.internals import lstt_command

LINK = "http://127.0.0.1:8501/?scenario=shift&m=10&n=10&shuffles=19&v=1"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_deck_is_replaced_whole_or_not_at_all():
    Path("talk.md").write_text(f"# One\n---\n{LINK}\n")
    assert "Wrote talk.html: 2 slides, 1 stage" in lstt_command("deck", "talk.md").stdout
    first = Path("talk.html").read_bytes()
    Path("talk.md").write_text("# Two\n---\n$\\nonsense$\n")
    result = lstt_command("deck", "talk.md")
    assert result.exit_code == 2 and result.stderr.startswith("Error: talk.md, slide 2, line 3: ")
    assert Path("talk.html").read_bytes() == first
    Path("talk.md").write_text("# Two\n")
    assert lstt_command("deck", "talk.md").exit_code == 0
    assert "<h1>Two</h1>" in Path("talk.html").read_text(encoding="utf-8")
    assert sorted(path.name for path in Path().iterdir()) == ["talk.html", "talk.md"]


@pytest.mark.parametrize(
    "arguments",
    ["talk.md --out talk.md", "talk.md --out page.html", "--example talk.md", "page.html"],
)
def test_no_other_file_is_replaced(arguments):
    for name in ("talk.md", "page.html"):
        Path(name).write_text("mine")
    assert lstt_command("deck", *arguments.split()).exit_code == 2
    assert [path.read_text() for path in Path().iterdir()] == ["mine", "mine"]


def test_the_example_is_written_with_its_markdown_and_picture(monkeypatch):
    # The browser's tests build and play it.
    monkeypatch.setattr(deck, "deck_page", lambda *_: deck.MARK.decode())
    for _ in range(2):
        assert "15 slides, 8 stages" in lstt_command("deck", "--example", "talk.md").stdout
    assert {path.suffix for path in Path().iterdir()} == {".md", ".svg", ".html"}


def test_the_speaker_is_told_of_their_own_rows():
    Path("talks").mkdir()
    shutil.copy(Path(__file__).parents[1] / "deck" / "version-1.json", "talks/rows (1).json")
    Path("talks/talk.md").write_text("rows (1).json show=points\n")
    result = lstt_command("deck", "talks/talk.md", "--out", "out.html")
    assert "Slide 1 holds rows of your own data" in result.stdout
