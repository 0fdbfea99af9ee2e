"""`lstt deck`: a talk in Markdown becomes one file that plays offline."""

from pathlib import Path

import click

from lstt_core.base.errors import InputError
from lstt_core.base.files import check_output, write_file
from lstt_core.base.wording import count
from lstt_core.cli.terminal import progress_bar, say
from lstt_core.deck.example import write_example
from lstt_core.deck.page import MARK, deck_page
from lstt_core.deck.talk import read_talk


@click.command("deck")
@click.argument("talk", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The HTML file to write.  [default: TALK, with the ending .html]",
)
@click.option("--example", is_flag=True, help="First write the example talk to TALK.")
def command(talk: Path, out: Path | None, example: bool) -> None:
    """Turn the Markdown in TALK into slides, in one HTML file that needs no server.

    A line with --- parts the slides. A share link of the Workbench alone on a line becomes a live
    stage, and so does the name of a data file that the Workbench has exported. Formulas go between
    $ or $$. To begin with the example: lstt deck --example talk.md
    """
    out = out or talk.parent / f"{talk.stem}.html"
    if out.resolve() == talk.resolve():
        raise InputError(f"'{out}' would be both the talk and its deck. Name the talk talk.md.")
    check_output(out, [talk], MARK)
    for written in write_example(talk) if example else ():
        say(f"Wrote {written}")
    slides = read_talk(talk)
    with progress_bar("Shuffling", "slide") as progress:
        page = deck_page(slides, progress).encode()
    write_file(out, page)
    stages = count(sum(bool(slide.stage) for slide in slides), "stage")
    say(f"Wrote {out}: {count(len(slides), 'slide')}, {stages}, {len(page) / 1e6:.1f} MB")
    for number, slide in enumerate(slides, 1):
        if slide.stage and slide.stage.is_private:
            say(f"Slide {number} holds rows of your own data. Anyone with the deck can read them.")
