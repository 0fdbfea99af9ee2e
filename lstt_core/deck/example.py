"""The example talk, from which a speaker starts."""

import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.errors import InputError
from lstt_core.base.files import read_file, write_file
from lstt_core.deck.page import deck_page, own_file
from lstt_core.deck.talk import read_talk
from lstt_core.experiments.paper import stored_results
from lstt_core.plots.marks import ACCENT, NEUTRAL
from lstt_core.plots.offline import render

PICTURE = "six_data_sets.svg"
# The picture's curves, by their test and their truth. The last lies on top.
LINES = {
    ("mmd", "different"): ("MMD, P ≠ Q", NEUTRAL, 3, None),
    ("classic", "different"): ("LSTT, P ≠ Q", ACCENT, 5, None),
    ("classic", "same"): ("LSTT, P = Q", "#1e2732", 3, "7 5"),
}


def write_example(path: Path) -> list[Path]:
    """The Markdown, and its picture beside it. A file that the speaker has changed is kept."""
    texts = {path: own_file("example.md"), path.with_name(PICTURE): _six_data_sets()}
    for file, text in texts.items():
        if file.exists() and read_file(file) not in (b"", text.encode()):
            raise InputError(f"'{file}' is there already. Move it, or choose another place.")
    for file, text in texts.items():
        write_file(file, text.encode())
    return list(texts)


@cache
def example_deck() -> str:
    with tempfile.TemporaryDirectory() as folder:
        return deck_page(read_talk(write_example(Path(folder, "talk.md"))[0]))


def _six_data_sets() -> str:
    """How often each test rejects in the paper's experiment, from the stored results."""
    lines = [
        {"name": name, "style": {"stroke": color, "stroke-width": width, "stroke-dasharray": dash}}
        for name, color, width, dash in LINES.values()
    ]
    panels = [_panel(name, saved.table) for name, saved in stored_results().items()]
    return render(f"deck/{PICTURE}", panels=panels, lines=lines)


def _panel(name: str, table: pd.DataFrame) -> dict[str, Any]:
    rows = table.m + table.n
    across = np.log(rows / rows.min()) / np.log(rows.max() / rows.min())
    table = table.assign(rows=rows, across=across).sort_values("rows")
    curves = table.groupby(["method", "truth"])[["across", "rejection_rate"]]
    return {
        "title": name.replace("_", " ").capitalize(),
        "ticks": dict(zip(table.across, table.rows, strict=True)).items(),
        "curves": [curves.get_group(key).to_numpy() for key in LINES],
    }
