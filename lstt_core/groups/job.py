"""All the comparisons of a plan, a pair at a time, so that they can be shared out and resumed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lstt_core.base.checks import check_level
from lstt_core.base.errors import InputError
from lstt_core.base.notes import Note, kind_of, of_kind
from lstt_core.base.wording import count, listing, names, printable
from lstt_core.base.work import Progress
from lstt_core.base.workers import Workers
from lstt_core.comparison.effect.crossfit import FOLDS, CrossFit, why_no_size
from lstt_core.comparison.effect.size import Effect, measure_effect
from lstt_core.groups.adjustment import Tested, default_resamples, holm, sequential_test
from lstt_core.groups.outcome import Contrast
from lstt_core.groups.plan import SEASONS, GroupsPlan
from lstt_core.groups.result import GroupComparison
from lstt_core.numerics.seeds import RandomSource, resolve_seed
from lstt_core.permutation.run import PermutationRun, check_resamples
from lstt_core.samples.samples import Samples
from lstt_core.stats.aggregated.statistic import with_cells
from lstt_core.stats.methods import start_run
from lstt_core.tables.plan import ColumnPlan

# A pair's share of the progress. The last fifth of it is the size.
STEPS, TEST_STEPS = 100, 80
LONGER = "There are too few time stamps for how long the series remembers. Choose a longer period."


@dataclass(frozen=True, eq=False)
class Tester:
    """What a worker needs for any pair. Every pair has the one seed, as `compare` would."""

    plan: GroupsPlan
    method: str
    n_resamples: int
    seed: int
    options: dict[str, Any]

    def __call__(self, pair: tuple[str, str], progress: Progress | None = None) -> Contrast:
        if self.plan.short.intersection(pair):
            return Contrast(*pair, Tested(), obstacle=LONGER)
        try:
            plan = self.plan.of_pair(*pair)
            if not plan.used:
                return Contrast(*pair, Tested(1.0, 0, 0.0))  # every row is the same
            samples = plan.samples()
        except InputError as error:
            return Contrast(*pair, Tested(), obstacle=str(error))
        if self.plan.every and samples.design.account.stub:
            return Contrast(*pair, Tested(), obstacle=LONGER)
        run = start_run(self.method, samples, self.seed, **self.options)
        test = sequential_test(run, self.n_resamples, progress)
        notes = of_kind([*plan.notes, *run.statistic.notes], "dependence", "caution")
        no_size = why_no_size(samples.design)
        return Contrast(
            *pair,
            test,
            effect=None if no_size else _effect(plan, samples, self.seed),
            column=plan.used[_leading(run)].name,
            notes=(*notes, *filter(None, [no_size])),
            separating=plan.separating,
        )


def _effect(plan: ColumnPlan, samples: Samples, seed: int) -> Effect:
    variables = samples.variables
    fit = CrossFit(samples, variables, samples.design.rows(seed))
    for _ in range(FOLDS):
        fit.step()
    return measure_effect(fit)


def _leading(run: PermutationRun) -> int:
    cells = with_cells(run.statistic)
    return int(cells.columns(cells.scorer(cells.splits([0]).labels()), 1).argmax())


class GroupsJob:
    def __init__(
        self,
        plan: GroupsPlan,
        method: str,
        level: float = 0.05,
        n_resamples: int | None = None,
        rng: RandomSource = None,
        **options: Any,
    ) -> None:
        self.plan, self.level = plan, check_level(level)
        if n_resamples is None:
            n_resamples = default_resamples(len(plan.pairs), self.level)
        self.tester = Tester(plan, method, check_resamples(n_resamples), resolve_seed(rng), options)
        self.done: list[Contrast] = []

    def finish(self, workers: int | None = 1, progress: Progress | None = None) -> None:
        """An interruption keeps every finished pair."""
        pairs, team = self.plan.pairs, Workers(workers)

        def report(shuffles: int = 0, most: int = 1) -> None:
            if progress is not None:
                progress(STEPS * len(self.done) + TEST_STEPS * shuffles // most, STEPS * len(pairs))

        report()
        pending = pairs[len(self.done) :]
        if team.count == 1:
            contrasts: Iterator[Contrast] = (self.tester(pair, report) for pair in pending)
        else:
            contrasts = team.map(Tester.__call__, self.tester, pending)
        for contrast in contrasts:
            self.done.append(contrast)
            report()

    def result(self) -> GroupComparison:
        self.finish()
        tester, plan = self.tester, self.plan
        if all(one.obstacle for one in self.done) and not plan.every:
            raise InputError(self.done[0].obstacle)
        contrasts = []
        for one, pvalue in zip(self.done, holm([c.test.pvalue for c in self.done]), strict=True):
            obstacle = one.obstacle or self._out_of_reach(one.test)
            differs = bool(pvalue <= self.level) and not obstacle
            contrasts.append(replace(one, obstacle=obstacle, pvalue=float(pvalue), differs=differs))
        notes = (*_notes(contrasts, plan), *plan.notes)
        return GroupComparison(
            plan,
            tuple(contrasts),
            tester.method,
            tester.options,
            self.level,
            tester.n_resamples,
            tester.seed,
            notes,
        )

    def _out_of_reach(self, test: Tested) -> str:
        """Holm's rule marks nothing unless some p can reach the level over the comparisons."""
        comparisons, shuffles = len(self.done), self.tester.n_resamples
        if test.least * comparisons <= self.level:
            return ""
        if comparisons / (shuffles + 1) > self.level:
            return (
                f"With {count(comparisons, 'comparison')}, the level {self.level:g} takes at least "
                f"{int(np.ceil(comparisons / self.level)) - 1:,} shuffles, not {shuffles:,}."
            )
        if self.plan.every and self.plan.design.is_timed:
            return LONGER
        return (
            f"So few data cannot reach the level {self.level:g} among "
            f"{count(comparisons, 'comparison')}, however much they differ."
        )


def _notes(contrasts: Sequence[Contrast], plan: GroupsPlan) -> Iterator[str]:
    """Each remark once, with the comparisons that it concerns."""

    def which(some: list[Contrast]) -> str:
        if len(some) == len(contrasts):
            return "any comparison" if some[0].obstacle else "all comparisons"
        pairs = ((c.second,) if plan.reference else (c.first, c.second) for c in some)
        return listing((" against ".join(printable(n, 30) for n in pair) for pair in pairs), 4)

    obstacles: dict[str, list[Contrast]] = {}
    remarks: dict[str, list[Contrast]] = {}
    for contrast in contrasts:
        if contrast.obstacle:
            obstacles.setdefault(contrast.obstacle, []).append(contrast)
        for note in () if contrast.obstacle else contrast.notes:
            remarks.setdefault(note, []).append(contrast)
    for obstacle, some in obstacles.items():
        yield Note(f"No verdict for {which(some)}. {obstacle}", "caution")
    if restated := [
        n for n in contrasts[0].separating if all(n in c.separating for c in contrasts)
    ]:
        yield Note(
            f"{names(restated, 6)} alone can tell all the groups apart. If that only restates how "
            "they were made, leave it out to see whether anything else differs.",
            "separation",
        )
    # Advice on the design is the same for all pairs, but for its figures.
    yield from of_kind(remarks, "dependence")[:1]
    for note, some in remarks.items():
        if (kind := kind_of(note)) != "dependence":
            yield Note(f"For {which(some)}: {note}", kind)
    if plan.every:
        yield SEASONS
