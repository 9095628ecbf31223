"""The best fit for each k in turn, and the verdict on them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.analysis.choose_k.criteria import find_elbow
from kmeans_gui.model.analysis.choose_k.decision import decide
from kmeans_gui.model.analysis.choose_k.probe import Probe
from kmeans_gui.model.analysis.choose_k.rivals import better_fit
from kmeans_gui.model.analysis.choose_k.strays import find_strays
from kmeans_gui.model.analysis.choose_k.verdict import Caveat, Verdict
from kmeans_gui.model.analysis.choose_k.widening import wanted_range
from kmeans_gui.model.basics import Floats, KMeansError, Mask, Metric, Progress, part, silent
from kmeans_gui.model.geometry.points import as_points, count_distinct, whole_number
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.methods.lloyd import lloyd
from kmeans_gui.model.methods.run import Run
from kmeans_gui.model.methods.search.best_fit import best_fits

USUAL_RANGE = 10
_MOST_SHAPES = 2 * USUAL_RANGE  # groups of other shapes are counted up to here
_ROUGH_STEPS = 20
_STRAY_ROUNDS = 2  # the farthest strays can hide the next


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
    fits = _Fits(table, seed, metric, on_run)
    fits.extend(k_max or USUAL_RANGE, part(progress, 0, 0.55))

    # A far row distorts every criterion, so the verdict is reached without it.
    ordinary, strays = fits, np.zeros(len(table), bool)
    for _ in range(_STRAY_ROUNDS):
        if not (found := find_strays(ordinary.points, ordinary.runs, part(progress, 0.55, 0.55))).any():
            break
        strays[~strays] = found
        ordinary = _Fits(as_points(table[~strays]), seed, metric, None)
        ordinary.extend(k_max or USUAL_RANGE, part(progress, 0.55, 0.55))

    if k_max is None and ordinary.most > USUAL_RANGE:
        wanted = wanted_range(ordinary.points, ordinary.runs[-1], seed, part(progress, 0.55, 0.6))
        ordinary.extend(wanted, part(progress, 0.6, 0.7))
    shown = len(ordinary.runs)
    # A bend at the very end of the range shows only in the cost after it.
    runs = [*ordinary.runs, *ordinary.peek(part(progress, 0.7, 0.75))]
    probe = Probe(ordinary.points, runs[shown - 1], seed, part(progress, 0.9, 0.9))
    verdict = decide(ordinary.points, runs, shown, k_max or _MOST_SHAPES, probe, part(progress, 0.75, 0.9))
    k = verdict.suggested_k
    ordinary.extend(k, probe.progress)
    fits.extend(len(ordinary.runs), probe.progress)
    first, chosen = ordinary.runs[0], ordinary.runs[k - 1]
    verdict = replace(verdict, explained=1 - chosen.sse / first.sse if first.sse else 0.0)
    rows = np.flatnonzero(~strays)[probe.rows] if strays.any() else probe.rows
    if verdict.status == "clusters" and (rival := better_fit(table, rows, probe, chosen, part(progress, 0.9, 1))):
        verdict = replace(verdict, status="shapes", method=rival.method)
    if count := int(strays.sum()):
        verdict = replace(verdict, caveats=(*verdict.caveats, Caveat("strays", count)))
        if verdict.method == "kmeans":
            verdict = _with_room_for_strays(verdict, fits, strays, chosen, k_max or k + count, part(progress, 1, 1))
    return Sweep({run.k: run for run in fits.runs}, verdict)


def _with_room_for_strays(
    verdict: Verdict, fits: "_Fits", strays: Mask, chosen: Run, k_max: int, progress: Progress
) -> Verdict:
    """The least k at which the fit to all rows has as many real clusters as `chosen`, the fit without `strays`."""
    for k in range(chosen.k, min(k_max, fits.most) + 1):
        fits.extend(k, progress)
        ordinary_sizes = fits.runs[k - 1].sizes - np.bincount(fits.runs[k - 1].assignment[strays], minlength=k)
        if np.count_nonzero(2 * ordinary_sizes > chosen.sizes.min()) >= chosen.k:
            spent = (Caveat("stray_clusters", k - chosen.k),) if k > chosen.k else ()
            return replace(verdict, suggested_k=k, caveats=verdict.caveats + spent)
    return replace(verdict, caveats=(*verdict.caveats, Caveat("short_range", len(fits.runs))))


class _Fits:
    """The best fits for k = 1, 2, ..., found as far as they are asked for."""

    def __init__(self, points: Floats, seed: int, metric: Metric, on_run: Callable[[Run], None] | None) -> None:
        self.points, self.most = points, count_distinct(points, MAX_K)
        self.runs: list[Run] = []
        self._on_run, self._ahead = on_run, list[Run]()
        self._report: Progress = silent
        ks = range(1, self.most + 1)
        self._coming = best_fits(points, ks, seed=seed, metric=metric, progress=lambda done: self._report(done))

    def extend(self, top: int, progress: Progress) -> None:
        count = min(top, self.most) - len(self.runs)
        for done in range(count):
            self._report = part(progress, done / count, (done + 1) / count)
            self.runs.append(self._ahead.pop() if self._ahead else next(self._coming))
            if self._on_run:
                self._on_run(self.runs[-1])

    def peek(self, progress: Progress) -> list[Run]:
        """A fit for the next k, if there is one. It is the best only where a rough one leaves the elbow in doubt."""
        last = self.runs[-1]
        if last.k == self.most:
            return []
        start = np.vstack([last.centroids, self.points[np.argmax(last.assignment == last.sizes.argmax())]])
        rough = lloyd(self.points, start, max_iter=_ROUGH_STEPS, metric=last.metric, progress=part(progress, 0, 0))
        if (find_elbow([*self.runs, rough], last.k) or 0) < last.k - 1:
            return [rough]
        self._report = progress
        self._ahead = [next(self._coming)]
        return self._ahead.copy()
