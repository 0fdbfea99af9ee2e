"""The `lstt` command: finds the sub-command, and turns errors into messages and exit codes."""

import importlib
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

import click

from lstt_core.base.errors import InputError
from lstt_core.cli.terminal import say
from lstt_core.version import __version__

EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130
EXIT_TERMINATED = 143

# Each is a module beside this one. The summaries stand here so that `lstt --help` imports none.
COMMANDS = {
    "app": "Start the dashboard in your browser.",
    "inspect": "Show how a file is read, and what its columns hold.",
    "compare": "Test whether two tables differ, and where.",
    "groups": "Test which of many groups, or periods, differ.",
    "power": "Measure how often a test finds a difference.",
    "deck": "Turn a talk in Markdown into one offline file.",
    "practice": "Show the answers to the practice in Learn.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"lstt_core.cli.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows, click would expand `--separator ~` and `--missing *` as if they named files.
        options["windows_expand_args"] = False
        try:
            return super().main(*args, **options)
        except OSError as error:  # such as a full disk behind the output, even that of --help
            with suppress(OSError):
                say(f"Error: The command could not finish: {error}", err=True)
            for stream in (sys.stdout, sys.stderr):
                try:
                    stream.flush()
                except OSError:  # Python would try once more as it ends, and print the failure
                    with suppress(OSError):
                        stream.close()
            raise SystemExit(EXIT_BAD_INPUT) from None

    def invoke(self, ctx: click.Context) -> Any:
        # A Windows console or pipe may have no σ, and a column's name can hold anything.
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="backslashreplace")
        if threading.current_thread() is threading.main_thread():
            # Leaving by an exception saves what is finished and ends the workers.
            before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(EXIT_TERMINATED))
            ctx.call_on_close(lambda: signal.signal(signal.SIGTERM, before))
        try:
            return super().invoke(ctx)
        except InputError as error:
            message, code = f"Error: {error}", EXIT_BAD_INPUT
        except MemoryError:
            message = "Error: There is not enough memory. Use fewer rows or columns."
            code = EXIT_BAD_INPUT
        except KeyboardInterrupt:
            message, code = "\nInterrupted.", EXIT_INTERRUPTED
        say(message, err=True)
        raise SystemExit(code)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="lstt")
def main() -> None:
    """The least-squares two-sample test: do two tables differ, and where?"""
