"""The one seam between the engine and the statistics."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from lstt_core.base.arrays import FloatArray
from lstt_core.base.lazy import cached_property
from lstt_core.design.splits import Splits
from lstt_core.permutation.picture import Picture, RatioSketch
from lstt_core.permutation.result import RunResult
from lstt_core.samples.samples import Samples


class Statistic(ABC):
    """Prepares itself from the pooled rows without their labels, then scores splits."""

    method: ClassVar[str]
    title: ClassVar[str]
    statistic_name: ClassVar[str]
    # What the value measures, in a sentence.
    meaning: ClassVar[str] = ""
    # The public function that runs this test on two arrays, if there is one.
    function: ClassVar[str | None] = None
    # The time grows with this power of the rows.
    cost_power: ClassVar[int] = 1
    # How many splits are best scored together. No value depends on it.
    batch_size: int

    def __init__(self, samples: Samples, seed: int) -> None:
        self.samples = samples
        self.seed = seed
        self.settings: dict[str, Any] = dict(samples.design.account.settings)
        self.notes: list[str] = list(samples.design.account.notes)

    @abstractmethod
    def __call__(self, splits: Splits) -> FloatArray:
        """One value for each split. Larger values speak more against P = Q."""

    def splits(self, indices: range | list[int]) -> Splits:
        return self.samples.design.splits(self.seed, indices)

    def seconds_per_batch(self) -> float | None:
        """A forecast, from a statistic for which even one split is too slow to try out."""
        return None

    def complete(self, result: RunResult) -> RunResult:
        """A chance to add to the result what only this statistic knows."""
        return result

    def picture(self, index: int) -> Picture:
        """What to draw behind the rows of split `index`."""
        return self._sketch(index)

    def evidence_by_kind(self) -> dict[str, float]:
        """If it can tell, each kind of difference's part in the observed value: log Σ exp."""
        return {}

    @cached_property
    def _sketch(self) -> RatioSketch:
        return RatioSketch(self.samples, self.seed)
