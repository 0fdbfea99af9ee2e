"""`lstt app`: the dashboard, from any directory."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import click

from lstt_core.cli.terminal import say

PACKAGE = Path(__file__).resolve().parents[1]


def app_folder() -> Path:
    """A wheel carries the app inside the package; a checkout has it one level up."""
    packaged = PACKAGE / "_app"
    return packaged if (packaged / "app.py").is_file() else PACKAGE.parent


@click.command("app")
@click.option(
    "--port", type=click.IntRange(1, 65535), help="By default 8501, or the next free one."
)
@click.option(
    "--address",
    default="127.0.0.1",
    show_default=True,
    help="Where to listen. 0.0.0.0 opens the app to everyone on your network.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def command(port: int | None, address: str, no_browser: bool) -> None:
    """Start the dashboard. Ctrl-C stops it."""
    arguments = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.address={address}"]
    if port is not None:
        arguments.append(f"--server.port={port}")
    if address in ("0.0.0.0", "::"):
        # Without a name to print, Streamlit asks an outside host for this machine's public address.
        os.environ.setdefault("STREAMLIT_BROWSER_SERVER_ADDRESS", "localhost")
        name = socket.gethostname()
        say(f"In place of localhost, others use this computer's name, {name}, or its IP address.")
    if no_browser:
        arguments.append("--server.headless=true")
    # Streamlit takes its theme from the working directory, and Python its imports.
    os.chdir(app_folder())
    if os.name == "nt":  # where exec would return to the prompt with the server still running
        sys.exit(subprocess.call(arguments))
    os.execv(sys.executable, arguments)
