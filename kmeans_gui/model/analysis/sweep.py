"""The best fit for each k in turn, and the verdict on them."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from kmeans_gui.model.analysis.verdict import Verdict, judge
from kmeans_gui.model.analysis.widening import wanted_range
from kmeans_gui.model.arrays import Metric
from kmeans_gui.model.clustering.points import as_points, count_distinct, whole_number
from kmeans_gui.model.clustering.run import Run
from kmeans_gui.model.clustering.search import best_fits
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.progress import Progress, part, silent

USUAL_RANGE = 10


@dataclass(frozen=True, eq=False)
class Sweep:
    runs: dict[int, Run]
    verdict: Verdict

    @property
    def elbow(self) -> int | None:
        return self.verdict.elbow

    @property
    def suggested_k(self) -> int:
        return self.verdict.suggested_k


def sweep(
    points: ArrayLike,
    k_max: int | None = None,
    *,
    seed: int = 0,
    metric: Metric = "euclidean",
    progress: Progress = silent,
    on_run: Callable[[Run], None] | None = None,
) -> Sweep:
    """Best fits for k = 1..`k_max` and the verdict. `on_run` gets each fit as it is found.

    Without `k_max` the range is 1..10, widened when the answer lies beyond.
    """
    table, seed = as_points(points), whole_number(seed, "The seed", 0)
    if k_max is not None and whole_number(k_max, "The largest k", 1) > MAX_K:
        raise KMeansError(f"The largest k is {k_max:,} and the limit is {MAX_K}. Ask for fewer clusters.")
    most, report = count_distinct(table, MAX_K), progress
    runs: list[Run] = []
    fits = best_fits(table, range(1, most + 1), seed=seed, metric=metric, progress=lambda done: report(done))

    def extend(top: int, stage: Progress, announce: Callable[[Run], None] | None) -> None:
        nonlocal report
        count = min(top, most) - len(runs)
        for done in range(count):
            report = part(stage, done / count, (done + 1) / count)
            runs.append(next(fits))
            if announce:
                announce(runs[-1])

    extend(k_max or USUAL_RANGE, part(progress, 0, 0.6), on_run)
    if k_max is None and most > USUAL_RANGE:
        extend(wanted_range(table, runs[-1], seed, part(progress, 0.6, 0.65)), part(progress, 0.65, 0.8), on_run)
    shown = len(runs)
    # A bend at the very end of the range shows only in the cost after it.
    extend(shown + 1, part(progress, 0.8, 0.85), None)
    return Sweep({run.k: run for run in runs[:shown]}, judge(table, runs, shown, seed, part(progress, 0.85, 1)))
