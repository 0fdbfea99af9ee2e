"""The public tests on two arrays."""

from dataclasses import fields
from typing import Any, TypedDict, Unpack, cast

from numpy.typing import ArrayLike

from lstt_core.api.results import DensityRatio, LsttResult, TwoSampleResult, public
from lstt_core.base.work import Progress
from lstt_core.base.workers import Workers
from lstt_core.design.of_arrays import collection_of
from lstt_core.numerics.seeds import RandomSource
from lstt_core.ratio.density_ratio import fit_samples
from lstt_core.ratio.settings import ClassicSettings, Grid, warn_if_tuned
from lstt_core.samples.samples import as_samples
from lstt_core.stats.methods import METHODS, run_test

RowLabels = tuple[ArrayLike, ArrayLike] | None


class RunKeywords(TypedDict, total=False):
    """What every test takes. `lstt` describes them."""

    paired: bool
    cluster: RowLabels
    within: RowLabels
    time: bool
    n_resamples: int
    rng: RandomSource
    workers: int | None
    progress: Progress | None


def fit_ratio(
    x: ArrayLike,
    y: ArrayLike,
    *,
    sigma: Grid = None,
    sigma_scale: Grid = None,
    lam: Grid = None,
    n_centers: int | None = 100,
    n_folds: int = 5,
    relative: float = 0.0,
    standardize: bool = True,
    rng: RandomSource = None,
) -> DensityRatio:
    """Estimate p/q from rows x of P and rows y of Q, with uLSIF and cross-validation.

    The arguments are those of `lstt`, whose `.ratio` is this fit for the same seed.

    >>> import numpy as np
    >>> normal = np.random.default_rng(0).normal
    >>> ratio = fit_ratio(normal(1, 1, 300), normal(0, 1, 300), rng=0)
    >>> (ratio([-1.0, 3.0]) > 1).tolist()
    [False, True]
    """
    options = {name: value for name, value in locals().items() if name not in ("x", "y")}
    return DensityRatio(**vars(fit_samples(as_samples(x, y), **options)))


def lstt(
    x: ArrayLike,
    y: ArrayLike,
    *,
    sigma: Grid = None,
    sigma_scale: Grid = None,
    lam: Grid = None,
    n_centers: int | None = 100,
    n_folds: int = 5,
    relative: float = 0.0,
    direction: str = "p/q",
    estimator: str = "plugin",
    standardize: bool = True,
    paired: bool = False,
    cluster: RowLabels = None,
    within: RowLabels = None,
    time: bool = False,
    n_resamples: int = 999,
    rng: RandomSource = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> LsttResult:
    """The least-squares two-sample test (Sugiyama et al., 2011) of P = Q.

    Args:
        x, y: Rows from P and Q, of shape (rows,) or (rows, d). Two DataFrames are
            matched by column name.
        sigma: The kernel width, or a grid of widths, in the units the kernel sees.
        sigma_scale: The same in multiples of the median distance. By default 0.5 to 2.
        lam: The ridge penalty λ, or a grid. By default 0.01 to 1.
        n_centers: How many random rows of x are kernel centres. None takes all, as in the paper.
        n_folds: The folds that choose σ and λ, anew in every permutation.
        relative: β, for the ratio p/(βp + (1 − β)q), which is at most 1/β.
        direction: "p/q", "q/p", or "both" for the larger of the two statistics.
        estimator: "plugin" scores the fit on its own rows, and "holdout" on the held-out folds.
        standardize: Whether to divide each column by its pooled standard deviation.
        paired: Whether row i of x and row i of y are of one subject.
        cluster: (labels of x's rows, labels of y's rows). Rows with one label move together.
        within: Labels likewise. Rows are shuffled only among those with the same label.
        time: Whether the rows of x, and then those of y, follow each other in time.
        n_resamples: The number of permutations.
        rng: A seed, a Generator or None. The result's `.seed` repeats the run.
        workers: Processes to use, or -1 for all cores. By default one, unless a joblib backend
            is active. The result does not depend on it.
        progress: Called with (done, total) as the permutations finish.

    >>> import numpy as np
    >>> normal = np.random.default_rng(0).normal
    >>> lstt(normal(1, 1, 100), normal(0, 1, 100), n_resamples=99, rng=0).pvalue <= 0.05
    True
    """
    given = locals()
    warn_if_tuned(sigma, sigma_scale, lam)
    options = {setting.name: given[setting.name] for setting in fields(ClassicSettings)}
    keywords = {name: given[name] for name in RunKeywords.__annotations__}
    return cast(LsttResult, _test("classic", x, y, options, **keywords))


def aggregated_lstt(x: ArrayLike, y: ArrayLike, **keywords: Unpack[RunKeywords]) -> TwoSampleResult:
    """The least-squares test over a whole grid of σ and λ and several views of the rows at once.

    It has nothing to tune, and its time grows in step with the rows. See `lstt` for the arguments.

    >>> import numpy as np
    >>> normal = np.random.default_rng(0).normal
    >>> aggregated_lstt(normal(0, 2, (100, 3)), normal(0, 1, (100, 3)), rng=0).pvalue
    0.001
    """
    return _test("aggregated", x, y, {}, **keywords)


def tabular_lstt(x: ArrayLike, y: ArrayLike, **keywords: Unpack[RunKeywords]) -> TwoSampleResult:
    """The aggregated test, plus views for repeated values, far ends, misfits and segments.

    It is the default of `compare`. See `lstt` for the arguments.

    >>> import numpy as np
    >>> x, y = np.random.default_rng(0).normal(size=(2, 300, 3))
    >>> y[:25, 0] = 0.1
    >>> tabular_lstt(x, y, rng=0).pvalue
    0.001
    """
    return _test("tabular", x, y, {}, **keywords)


def mmd_test(x: ArrayLike, y: ArrayLike, **keywords: Unpack[RunKeywords]) -> TwoSampleResult:
    """The MMD test with a Gaussian kernel of the median width. See `lstt` for the arguments."""
    return _test("mmd", x, y, {}, **keywords)


def energy_test(x: ArrayLike, y: ArrayLike, **keywords: Unpack[RunKeywords]) -> TwoSampleResult:
    """The energy test on standardised columns. See `lstt` for the arguments."""
    return _test("energy", x, y, {}, **keywords)


def _test(
    method: str,
    x: ArrayLike,
    y: ArrayLike,
    options: dict[str, Any],
    n_resamples: int = 999,
    rng: RandomSource = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **design: Any,
) -> TwoSampleResult:
    for name in design.keys() - RunKeywords.__annotations__.keys():
        raise TypeError(f"{METHODS[method].function}() got an unexpected keyword argument {name!r}")
    samples = as_samples(x, y)
    samples = samples.under(collection_of(samples.m, samples.n, **design))
    team = Workers(workers)
    return public(run_test(method, samples, n_resamples, rng, team.count, progress, **options))
