import io
import os
import signal
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner

from lstt_core.cli import app, terminal
from lstt_core.cli.main import COMMANDS, main
from tests.reading.helpers import FILES


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_listed_and_has_help(name):
    assert COMMANDS[name] in CliRunner().invoke(main, ["--help"]).output
    assert f" {name} [OPTIONS]" in CliRunner().invoke(main, [name, "--help"]).output


def test_bad_input_is_one_line_and_exit_2():
    result = CliRunner().invoke(main, ["inspect", "nowhere.csv"])
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("Error: nowhere.csv: The file cannot be opened")
    assert result.stderr.count("\n") == 1


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_on_a_terminal_and_ends_cleanly_on_ctrl_c():
    import termios

    screen, tty = os.openpty()
    termios.tcsetwinsize(tty, (24, 80))
    command = [sys.executable, "-m", "lstt_core.cli", "compare", FILES / "clean.csv"]
    flags = ["--group", "group", "--method", "classic", "--permutations", "5000000"]
    with subprocess.Popen(
        [*command, *flags],
        stdout=subprocess.PIPE,
        stderr=tty,
        # A background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(tty)
        shown = b""
        try:
            while b"%|" not in shown:
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            while b"Interrupted" not in shown:
                shown += os.read(screen, 4096)
            assert process.wait(60) == 130
        finally:
            process.kill()
            os.close(screen)
        assert process.stdout.read() == b""
    assert b"Traceback" not in shown


def test_windows_does_not_expand_a_flags_value(monkeypatch):
    seen = []
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["lstt", "inspect", "--separator", "~", "--missing", "*"])
    monkeypatch.setattr(
        type(main), "parse_args", lambda _, ctx, given: sys.exit(seen.extend(given))
    )
    with pytest.raises(SystemExit):
        main()
    assert seen == sys.argv[1:]


def test_no_bar_is_drawn_into_a_pipe(monkeypatch):
    monkeypatch.setattr(terminal, "DELAY_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    with terminal.progress_bar("Working") as advance:
        advance(1, 2)
    assert sys.stderr.getvalue() == ""


@pytest.mark.skipif(os.name == "nt", reason="Windows has no exec")
def test_the_app_starts_on_loopback_beside_its_theme(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    started = []
    monkeypatch.setattr(app.os, "execv", lambda _, arguments: started.extend(arguments))
    assert CliRunner().invoke(main, ["app", "--port", "8600", "--no-browser"]).exit_code == 0
    assert {"app.py", "--server.address=127.0.0.1", "--server.port=8600"} <= set(started)
    with app.Path(".streamlit/config.toml").open("rb") as config:
        assert "theme" in tomllib.load(config)


# Streamlit's own start, up to its welcome, with both look-ups of an address replaced by a print.
WELCOME = """
import sys
from streamlit import net_util
from streamlit.web import bootstrap, cli

net_util.get_external_ip = net_util.get_internal_ip = lambda: print("LOOKED UP")
cli._main_run = lambda *_, **__: bootstrap._print_url(False)
cli.main(sys.argv[1:])
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows has no exec")
def test_an_app_for_the_whole_network_asks_no_outside_host(tmp_path, monkeypatch):
    def welcome(python, arguments):
        given = arguments[arguments.index("run") :]
        print(subprocess.check_output([python, "-c", WELCOME, *given], env=os.environ, text=True))

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(app.os, "execv", welcome)
    output = CliRunner().invoke(main, ["app", "--address", "0.0.0.0", "--no-browser"]).output
    assert "URL: http://localhost:8501" in output
    assert "LOOKED UP" not in output


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_line_and_exit_2():
    with app.Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "lstt_core.cli", "--help"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


# Ctrl-C arrives while a package loads, and comes out as an ImportError, as it does from numpy's C.
PRESSED = """
import runpy, signal, sys

class Finder:
    def find_spec(self, name, *_):
        if name == sys.argv[-1]:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError(name) from None

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
runpy.run_module("lstt_core.cli", run_name="__main__")
"""


@pytest.mark.parametrize("package", ["click", "numpy"])
def test_ctrl_c_during_the_imports(package):
    command = [sys.executable, "-c", PRESSED, "inspect", package]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.strip()) == (130, "Interrupted.")


@pytest.mark.parametrize("version", ["1.0.0", "1.1.0", None])
def test_a_report_replaces_only_our_own_pages(version, tmp_path):
    maker = f"LSTT {version}" if version else "Hugo 0.1"
    page = f'<!doctype html>\n<head>\n<meta name="generator" content="{maker}">'
    (path := tmp_path / "index.html").write_text(page)
    words = ["compare", str(FILES / "clean.csv"), "--group", "group", "--permutations", "19"]
    done = CliRunner().invoke(main, [*words, "--report", str(path)])
    assert done.exit_code == (0 if version else 2)
    assert (path.read_text("utf-8") == page) == (version is None)
