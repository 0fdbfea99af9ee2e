"""The internal names through which the compatibility tests reach the command and the screens."""

from pathlib import Path
from urllib.parse import parse_qs

from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

from lstt_core.cli.main import main

PAGES = Path(__file__).parents[2] / "pages"


def lstt_command(*arguments, stdin=None):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], input=stdin)


def open_screen(name, query):
    screen = AppTest.from_file(str(PAGES / f"{name}.py"), default_timeout=120)
    screen.query_params.update(parse_qs(query))
    screen.run()
    assert not screen.exception
    assert not screen.error
    return screen


def workbench_result(screen, shuffles):
    return screen.session_state["remembered"]["workbench"][1].run.result(shuffles)
