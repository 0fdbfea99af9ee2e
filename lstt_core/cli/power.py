"""`lstt power`."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import click

from lstt_core.base.errors import InputError
from lstt_core.base.files import check_output, write_file
from lstt_core.base.workers import Workers
from lstt_core.cli.flags import design_flags, group_flags, load_tables, plan_flags, reading_flags
from lstt_core.cli.terminal import progress_bar, say
from lstt_core.experiments.cluster import connect
from lstt_core.experiments.earlier_plan import as_planned_earlier
from lstt_core.experiments.panels import MARK, figure_html, study_sheet
from lstt_core.experiments.rows_needed import SEARCH_SIZES
from lstt_core.experiments.samplers import Sampler, ScenarioSampler, TableSampler
from lstt_core.experiments.study import CONTENDERS, PVALUE_LEVELS, Study
from lstt_core.experiments.study_file import finish, resume
from lstt_core.experiments.wording import how_made, summary
from lstt_core.scenarios import SCENARIOS
from lstt_core.tables.plan import plan_columns

SCENARIO_FLAGS = {"sizes", "effects", "dimension", "size_ratio", "target_power"}
COMMON_FLAGS = {"paths", "scenario", "methods", "trials", "permutations", "level", "pvalues"}
COMMON_FLAGS |= {"seed", "workers", "scheduler", "out"}


def listed(*names: str, of: Any, **options: Any) -> Callable[..., Any]:
    """A flag whose values are separated by commas, and which may be repeated."""

    def split(ctx: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> tuple[Any, ...]:
        return tuple(
            of.convert(part.strip(), flag, ctx) for text in given for part in text.split(",")
        )

    return click.option(*names, multiple=True, callback=split, **options)


@click.command("power", context_settings={"show_default": True})
@click.argument("paths", nargs=-1, metavar="[TABLE [TABLE_B]]")
@group_flags
@listed("--eta", of=click.FLOAT, metavar="A,B,…", help="Shares of a table's rows to draw.")
@click.option("--scenario", type=click.Choice(list(SCENARIOS)), help="Generate the samples.")
@listed("--sizes", of=click.INT, metavar="A,B,…", help="A scenario's rows of P.")
@listed("--effects", of=click.FLOAT, metavar="A,B,…", help="Effect sizes, if not the usual one.")
@click.option("--dimension", default=2, help="A scenario's number of columns.")
@click.option("--size-ratio", default=1.0, help="Rows of Q for each row of P.")
@click.option("--target-power", type=float, help="Find the rows needed for this power, e.g. 0.8.")
@click.option("--pvalues", is_flag=True, help="Record the distribution of p, in 20 bins.")
@listed(
    "--method",
    "methods",
    of=click.Choice(list(CONTENDERS)),
    default=["aggregated"],
    metavar="A,B,…",
    help=f"Any of {', '.join(CONTENDERS)}.",
)
@click.option("--trials", default=Study.trials, help="Pairs of samples at each point.")
@click.option("--permutations", default=Study.n_resamples, help="Shuffles in each trial.")
@click.option("--level", default=Study.levels[0], help="The level of each test.")
@click.option("--seed", default=Study.seed, help="The same seed gives the same table.")
@click.option("--workers", default=1, help="Processes on this machine; -1 for all cores.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.csv",
    help="The results. The figure goes to FILE.html.",
)
@design_flags
@plan_flags
@reading_flags
def command(out: Path, workers: int, scheduler: str | None, **flags: Any) -> None:
    """Measure how often a test finds a difference, and how often it raises a false alarm.

    \b
      lstt power TABLE --group COLUMN --eta 0.1,0.2 --out FILE.csv
      lstt power --scenario shift --sizes 50,100 --out FILE.csv
      lstt power --scenario shift --target-power 0.8 --out FILE.csv

    Results are saved as they come in. Run the same command again to resume.
    """
    _check_usage(flags)
    if not out.name or out.suffix.lower() == ".html":
        raise click.UsageError("--out names the CSV file, such as power.csv.")
    figure = out.with_suffix(".html")
    check_output(out, flags["paths"])
    check_output(figure, flags["paths"], MARK)
    study = Study(
        _sampler(flags, out),
        flags["methods"],
        trials=flags["trials"],
        n_resamples=flags["permutations"],
        levels=PVALUE_LEVELS if flags["pvalues"] else (flags["level"],),
        seed=flags["seed"],
        target_power=flags["target_power"],
    )
    run = resume(study, out, partial(say, err=True))
    if not run.finished:
        with (
            nullcontext(Workers(workers)) if scheduler is None else connect(scheduler) as team,
            progress_bar("Testing", "trial") as progress,
        ):
            finish(run, out, team, progress)
    method = how_made(study.settings)
    page = figure_html("How often the tests reject", study_sheet(run), method)
    write_file(figure, page.encode(errors="replace"))
    say(f"{summary(run)}\n{method}\nWrote {out} and {figure}.")


def _check_usage(flags: dict[str, Any]) -> None:
    ctx = click.get_current_context()
    given = {
        str(flag.name): flag.opts[0]
        for flag in ctx.command.params
        if ctx.get_parameter_source(str(flag.name)) is click.core.ParameterSource.COMMANDLINE
    }
    if bool(flags["paths"]) == bool(flags["scenario"]):
        raise click.UsageError("Give a table or --scenario, but not both.")
    if flags["scenario"]:
        source, stray = "--scenario", given.keys() - SCENARIO_FLAGS - COMMON_FLAGS
        if not flags["sizes"] and flags["target_power"] is None:
            raise click.UsageError("Give --sizes, such as 50,100, or --target-power.")
    else:
        source, stray = "a table", given.keys() & SCENARIO_FLAGS
        if not flags["eta"]:
            raise click.UsageError("Give --eta, the shares of the rows to draw, such as 0.1,0.2.")
    if stray:
        raise click.UsageError(f"{given[min(stray)]} does not go with {source}.")
    for one, other in (("workers", "scheduler"), ("level", "pvalues")):
        if one in given and other in given:
            raise click.UsageError(f"{given[one]} does not go with {given[other]}.")


def _sampler(flags: dict[str, Any], out: Path) -> Sampler:
    if flags["scenario"]:
        sizes = flags["sizes"] or tuple(m for m in SEARCH_SIZES if m * flags["size_ratio"] >= 2)
        return ScenarioSampler(
            flags["scenario"], sizes, flags["effects"], flags["dimension"], flags["size_ratio"]
        )
    tables = load_tables(flags["paths"], flags["reading"], flags["group"], flags["values"])
    plan, name = (
        plan_columns(tables, **flags["planning"], in_full=True),
        Path(flags["paths"][0]).stem,
    )
    if earlier := as_planned_earlier(out, plan, flags["planning"], partial(say, err=True)):
        plan, about = earlier
        sampler = TableSampler(name, plan.samples(), flags["eta"], about)
    elif plan.rival and plan.sign:
        raise InputError(
            f"{plan.sign.reason} {plan.sign.question} If so, add {plan.sign.design.flags}; "
            "if not, add --independent."
        )
    else:
        sampler = TableSampler.of(name, plan, flags["eta"])
    say(f"P is {tables.names[0]} ({plan.m:,} rows), Q is {tables.names[1]} ({plan.n:,}).")
    left_out = [f"Left out '{one.name}': {one.reason}" for one in plan.columns if not one.used]
    for note in (*left_out, *plan.notes, *sampler.table.design.account.notes):
        say(note)
    if plan.sign:
        say(f"{plan.sign.reason} So the study runs as with {plan.design.flags}.")
    return sampler
