"""The controls that all live studies share."""

from typing import Any

import streamlit as st

from lstt_core.experiments.contenders import CONTENDERS
from lstt_core.experiments.study import PVALUE_LEVELS
from lstt_core.workbench.sources import MAX_SEED
from pages.ui.common.state import kept
from pages.ui.common.widgets import ladder

TRIALS = (10, 20, 50, 100, 200, 500, 1000, 2000)
SHUFFLES = (99, 199, 499, 999)
LEVELS = (0.01, 0.05, 0.1)
SIZE_RATIOS = (1, 2, 4, 10)
TARGETS = (0.5, 0.7, 0.8, 0.9, 0.95)
AGAINST = {"size": "Sample size", "effect": "Effect size"}


def pick_tests() -> tuple[str, ...]:
    chosen = st.pills(
        "Tests",
        CONTENDERS,
        format_func=CONTENDERS.__getitem__,
        selection_mode="multi",
        wrap=True,
        **kept("experiment-tests", ["classic", "aggregated", "mmd"]),
    )
    return tuple(chosen)


def study_settings(pvalues: bool = False) -> dict[str, Any]:
    """Keywords for a `Study`, one click away."""
    settings: dict[str, Any] = {"levels": PVALUE_LEVELS}
    # A histogram needs more trials than a single rate does.
    key, trials = ("experiment-null-trials", 500) if pvalues else ("experiment-trials", 100)
    with st.popover("Settings", icon=":material/tune:"):
        settings["trials"] = ladder("Trials at each point", TRIALS, key, trials)
        settings["n_resamples"] = ladder("Shuffles a trial", SHUFFLES, "experiment-shuffles", 99)
        if not pvalues:
            settings["levels"] = (ladder("Level", LEVELS, "experiment-level", 0.05),)
        settings["seed"] = st.number_input("Seed", 0, MAX_SEED, **kept("experiment-seed", 0))
    return settings
