"""The best fit for each k in turn, and the verdict on them."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from kmeans_gui.model.analysis.verdict import Verdict, judge
from kmeans_gui.model.arrays import Metric
from kmeans_gui.model.clustering.points import as_points, count_distinct
from kmeans_gui.model.clustering.run import Run
from kmeans_gui.model.clustering.search import best_fits
from kmeans_gui.model.progress import Progress, silent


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
    table, runs = as_points(points), []
    for run in best_fits(
        table, range(1, count_distinct(table, k_max or 10) + 1), seed=seed, metric=metric, progress=progress
    ):
        runs.append(run)
        if on_run:
            on_run(run)
    return Sweep({run.k: run for run in runs}, judge(table, runs, seed, progress))
