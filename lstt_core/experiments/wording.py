"""A study and its results in words."""

from typing import Any

from lstt_core.base.work import duration
from lstt_core.experiments.run import StudyRun
from lstt_core.experiments.study import CONTENDERS, PVALUE_LEVELS


def how_made(settings: dict[str, Any]) -> str:
    trials = f"{settings['trials']:,} trials at each point"
    parts = [
        trials if settings["target_power"] is None else f"Up to {trials}",
        f"{settings['n_resamples']:,} shuffles in each trial",
        *([f"level {settings['levels'][0]:g}"] if len(settings["levels"]) == 1 else []),
        f"seed {settings['seed']}",
    ]
    if settings.get("size_ratio", 1) != 1:
        parts.append(f"Q has {settings['size_ratio']:g} times the rows of P")
    if design := settings.get("design"):
        parts.append(f"under the design {' and '.join(design)}")
    return ", ".join(parts) + "."


def rows_unit(settings: dict[str, Any]) -> str:
    return "rows a side" if settings["size_ratio"] == 1 else "rows of P"


def percent(share: float) -> str:
    return f"{100 * share:.10g}%"


def status(run: StudyRun, running: bool) -> str:
    if run.finished:
        return f"Finished: {run.done:,} trials."
    searching = run.study.target_power is not None
    if not running and not run.done:
        return "Not started." if searching else f"Not started: {run.total:,} trials to run."
    count = f"{run.done:,} trials" if searching else f"{run.done:,} of {run.total:,} trials"
    if not running:
        return f"Stopped at {count}. The results may still change."
    if searching:
        trying = min((cell.point.m for cell in run.pending()), default=0)
        return f"{count} so far. Trying {trying:,} {rows_unit(run.study.settings)}."
    # The cells differ in cost, so the pace is unknown until each has had a turn.
    if run.pace.units < len(run.counts):
        return f"{count}."
    return f"{count}, about {duration(run.seconds_left(run.total))} to go."


def summary(run: StudyRun) -> str:
    """The results as a short table for a terminal, or the answer to a search."""
    study = run.study
    if study.target_power is not None:
        heading = f"For {percent(study.target_power)} power, in {rows_unit(study.settings)}:"
        lines = [
            f"  {CONTENDERS[method]}: {needed.answer} ({needed.uncertainty})"
            for method, needed in run.answers().items()
        ]
        return "\n".join([heading, *lines])
    table = run.table().dropna(axis="columns", how="all")
    table = table[table["level"] == study.levels[0]]
    place = [name for name in ("truth", "eta", "effect", "m", "n") if name in table]
    rates = table.pivot(index=place, columns="method", values="rejection_rate")
    shown = rates[list(study.options)].map("{:.1%}".format).rename_axis(columns=None).reset_index()
    heading = f"Share of trials that rejected H₀ at level {study.levels[0]:g}:"
    lines = [heading, shown.to_string(index=False, float_format="{:g}".format)]
    if study.levels == PVALUE_LEVELS:
        lines.append("The file has this share at every level: the distribution of p.")
    return "\n".join(lines)
