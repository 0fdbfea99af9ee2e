"""The size and the summary table in words. Nothing here may claim an upper bound: none exists."""

import math

import pandas as pd

from lstt_core.base.wording import printable
from lstt_core.comparison.effect import summary
from lstt_core.comparison.effect.balance import BALANCED
from lstt_core.comparison.outcome import Outcome
from lstt_core.phrasebook import formats

# Each word's upper end. The first three are shifts of about 0.2, 0.5 and 0.8 standard deviations.
SIZES = {"tiny": 0.01, "small": 0.05, "moderate": 0.14, "large": 0.5, "very large": math.inf}
MEANING = (
    "The size says how well a row's values give away its table, from 0 (not at all) to 1 (always); "
    "it counts only what a model found, so the true size may be larger."
)
COIN_TOSS = 0.505


class SizeWords:
    """All text is plain, and may hold a user's words: escape it where it is shown."""

    bands, meaning = SIZES, MEANING
    table_title = "Summary table: every column on both sides, before and after weighting"

    def __init__(self, result: Outcome) -> None:
        self.result, self.effect = result, result.effect
        self.names = formats.short_names(result.plan.tables)

    @property
    def estimate(self) -> str:
        if self.effect is None:
            return "–"
        text = formats.size(self.effect.size)
        return "about 0" if text == "0" else text

    @property
    def at_least(self) -> str:
        """The lower end, rounded down so that the words stay true; blank if it is 0."""
        low = self.effect.low if self.effect else 0.0
        steps = 100 if low >= SIZES["tiny"] else 10_000
        low = math.floor(low * steps) / steps
        return formats.size(low) if low else ""

    @property
    def remark(self) -> str:
        if self.effect is None:
            return "too few data to measure"
        if self.at_least:
            return f"{_word(self.effect.size)}; at least {self.at_least}"
        return "not clearly above 0"

    @property
    def sentences(self) -> list[str]:
        effect, design = self.effect, self.result.plan.design.settings
        if effect is None:
            return ["There are too few data to measure the size of a difference."]
        inside = " inside the groups" if "within" in design else ""
        scale = f"{self.estimate} on a scale from 0 to 1"
        if self.at_least:
            sentences = [
                f"The difference found{inside} is {_word(effect.size)}: {scale}, and at least "
                f"{self.at_least} after allowing for chance."
            ]
        elif self.result.differs:
            sentences = [
                f"The test sees a difference{inside}, but these rows do not show how large it is: "
                f"a model finds {scale}, which chance could explain."
            ]
        else:
            sentences = [
                f"A model finds{inside} a size of {scale}, which chance could explain. That does "
                "not rule out a difference."
            ]
        if self.at_least and effect.accuracy >= COIN_TOSS:
            sentences.append(
                "Given a row that it has not seen, a model names the right table "
                f"{formats.share(effect.accuracy)} of the time, where a coin toss gives 50%."
            )
        if self.result.differs and "paired" in design:
            sentences.append(
                "The size looks at one row at a time, so a clear change within pairs is small here "
                "if the pairs differ much from each other."
            )
        return sentences

    @property
    def paragraph(self) -> str:
        return " ".join([*self.sentences, MEANING] if self.effect else self.sentences)

    @property
    def table(self) -> pd.DataFrame:
        """The summary as it is printed, with a line for each level."""
        lines = self.result.balance.lines
        smds = summary.SMDS if self.effect else summary.SMDS[:1]
        cells = [
            [
                ": ".join(printable(part) for part in (line.column, line.level) if pd.notna(part)),
                *(summary.value(line, side) for side in "ab"),
                *(summary.smd_text(getattr(line, key)) for key in smds),
            ]
            for line in lines.itertuples()
        ]
        header = ["Column", *summary.headers(self.names)]
        return pd.DataFrame(cells, columns=header[: 3 + len(smds)])

    @property
    def table_key(self) -> str:
        (a, b), balance = self.names, self.result.balance
        sentences = [
            f"Means (standard deviations) and shares. The SMD is {b} less {a}, in standard "
            f"deviations; up to {BALANCED:g} either way usually counts as balanced."
        ]
        if balance.within:
            sentences.append("All figures give both tables the same mix of groups.")
        if balance.sides:
            sentences.append("The weights are tuned to match these means.")
            sentences.append(summary.worth(balance, self.names))
        return " ".join(sentences)

    @property
    def warnings(self) -> list[str]:
        return list(summary.warnings(self.result.balance, self.names))


def _word(size: float) -> str:
    return next(word for word, end in SIZES.items() if size < end)
