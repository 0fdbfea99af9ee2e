"""A new design, or a new kind of column, is one class and one row."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from lstt_core import compare
from lstt_core.design.kinds import Moving
from lstt_core.design.roles import ROLES, Role, answers
from lstt_core.samples.variables import Variable
from lstt_core.tables.kinds import KINDS, Judgement, Kind

ROOT = Path(__file__).parents[1]


class Litters(Moving):
    noun = "litter"
    assumes = "that the litters are unrelated"

    @classmethod
    def build(cls, given, values, names):
        design = cls.moving(given, "litter", given.codes["litter"])
        design.account = given.account(f"The shuffles moved whole litters{given.by('litter')}.")
        return design


class Colour(Kind):
    def recognise(self, words, cells):
        is_colour = all(re.fullmatch("#[0-9a-f]{6}", level) for level in cells.levels.categories)
        return Judgement("colour") if is_colour else None

    def parts(self, name, values, m):
        channels = np.array([list(bytes.fromhex(cell[1:])) for cell in values], float).T
        return [
            Variable(name, own, m, part=part)
            for part, own in zip(("red", "green", "blue"), channels, strict=True)
        ]


def media(result):
    return " ".join(str(result).split()), result.to_html(), result._repr_html_()


def test_a_toy_design_reaches_the_verdict_and_the_report(monkeypatch):
    monkeypatch.setitem(ROLES, "litter", Role(Litters, "In litters", "names the litters"))
    rng = np.random.default_rng(0)
    weight = np.repeat(rng.normal(size=24) + 3 * (np.arange(24) < 12), 5) + rng.normal(size=120)
    pups = pd.DataFrame({"mother": np.arange(120) // 5, "weight": weight})
    result = compare(pups[:60], pups[60:], litter="mother", n_resamples=99, rng=1)
    same = compare(pups[:60], pups[60:], cluster="mother", n_resamples=99, rng=1)
    assert result.differs and result.settings["litter"] == "mother"
    assert (result.test.null_distribution == same.test.null_distribution).all()
    assert all("moved whole litters (by " in text for text in media(result))
    assert "the mean of each litter" in result.to_html() and answers()["litter",] == "In litters"


def test_a_toy_kind_of_column_reaches_the_verdict_and_the_report(monkeypatch):
    monkeypatch.setitem(KINDS, "colour", Colour())
    channels = np.random.default_rng(0).integers(0, 150, (2, 60, 3))
    channels[1, :, 2] += 100
    a, b = (
        pd.DataFrame({"paint": [f"#{bytes(row).hex()}" for row in side.tolist()]})
        for side in channels
    )
    result = compare(a, b, n_resamples=99, rng=1)
    assert result.differs and result.settings["kinds"] == {"paint": "colour"}
    assert all("lue: higher in B (median" in text for text in media(result))


def files_with(pattern):
    return [
        path.name
        for folder in ("lstt_core", "pages")
        for path in (ROOT / folder).rglob("*.py")
        if path.parent.name != "design" and re.search(pattern, path.read_text(encoding="utf-8"))
    ]


def test_few_files_know_the_roles_or_the_kinds_of_design():
    naming = files_with(r"""["'](paired|within)["']|\b(paired|cluster): """)
    asking = files_with(
        r"is_free|is_timed|moves_clusters|account\.parts|(?<!core\.)design\.(kinds|units)\b"
    )
    assert 0 < len(naming) <= 5, naming
    # The browser has no designs, so what describes a test to it has to ask.
    assert 0 < len(set(asking) - {"problem.py"}) <= 5, asking
