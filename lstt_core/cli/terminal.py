"""The one way in which a command prints."""

import re

import click

# Control codes, which a terminal would obey, and the marks that reverse the order of a line.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(text: object, err: bool = False) -> None:
    """Print lines that may hold a user's text. Messages about the run go to stderr, with `err`."""
    click.echo(_ACTIVE.sub("�", str(text)), err=err)
