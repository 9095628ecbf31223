"""The Gaussian mixture as a `Method`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.model.basics import Floats, Labels, Metric, Progress, part, silent
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import as_points, check_k, whole_number
from kmeans_gui.model.methods.centroid import end_sentence
from kmeans_gui.model.methods.lloyd import lloyd
from kmeans_gui.model.methods.method import Method
from kmeans_gui.model.methods.mixture.em import affordable, em, gaussians_at, on_all_rows
from kmeans_gui.model.methods.mixture.gaussians import (
    LEAST_VARIANCE,
    MixtureModel,
    diagonals,
    matrix_width,
    starting_gaussians,
    variance_floor,
)
from kmeans_gui.model.methods.mixture.search import likeliest
from kmeans_gui.model.methods.run import MethodName, Moment, Run, RunRecord
from kmeans_gui.model.methods.working.mixture import EM_LINES, expecting, maximising, starting
from kmeans_gui.model.methods.working.pseudocode import Pseudocode, stage_of
from kmeans_gui.model.methods.working.table import Clusters, Working, Worksheet
from kmeans_gui.model.words import counted

_TOLERANCE = 1e-5  # finer than the search's, since EM can be slow to leave a poor start
_LARGEST_POWER = 700  # of e, before it overflows


@dataclass(frozen=True)
class Mixture(Method):
    metric: Metric  # only passed on to its records: a mixture measures in its own covariances
    name: MethodName = "mixture"
    title: str = "Gaussian mixture"
    cost_name: str = "Negative log-likelihood"
    cost_is_mean: bool = True
    takes_start: bool = True

    def run(self, points: Floats, start: Floats, *, max_iter: int, epsilon: float, progress: Progress = silent) -> Run:
        data, max_iter = Dataset(as_points(points), self.metric), whole_number(max_iter, "The iteration cap", 0)
        # A run of no steps checks the other arguments, with the same messages as for k-means.
        centroids = lloyd(data.points, start, max_iter=0, epsilon=epsilon, progress=part(progress, 0, 0.1)).centroids
        rows = affordable(data, centroids, part(progress, 0.1, 0.1))
        first, floor = starting_gaussians(data.points, centroids), variance_floor(data.points)
        run = em(rows, first, floor, part(progress, 0.1, 0.9), tolerance=_TOLERANCE, max_iter=max_iter, epsilon=epsilon)
        return on_all_rows(run, data, part(progress, 0.9, 1))

    def best_fit(self, points: Floats, k: int, *, seed: int = 0, progress: Progress = silent) -> Run:
        data = Dataset(as_points(points), self.metric)
        return likeliest(data, check_k(data.points, k), whole_number(seed, "The seed", 0), progress)

    def model(self, points: Floats, record: RunRecord, step: float = -1) -> MixtureModel:
        return MixtureModel(points, gaussians_at(record, step))

    def start_model(self, points: Floats, start: Floats) -> MixtureModel:
        return MixtureModel(points, starting_gaussians(points, start))

    def moved_cost(self, points: Floats, record: RunRecord, step: int, labels: Labels) -> float:
        return float(record.costs[step])  # a likelihood does not depend on the labels

    def excess(self, cost: float, lowest: float) -> float:
        """How much likelier a row is under the better mixture. Unlike a ratio of costs, this has no unit."""
        return float(np.expm1(min(cost - lowest, _LARGEST_POWER)))

    def fits(self, record: RunRecord, rows: int) -> bool:
        (steps, k, columns), stored = record.history.shape, dict(record.parameters)
        learnt = stored.pop("sample_rows", np.array([rows], np.int64))
        shapes = {"weights": (steps, k), "covariances": (steps, k, columns, matrix_width(k, columns))}
        return bool(
            {name: array.shape for name, array in stored.items()} == shapes
            and all(array.dtype == np.float64 and np.isfinite(array).all() for array in stored.values())
            and (learnt.dtype, learnt.shape) == (np.int64, (1,))
            and 0 < learnt[0] <= rows
            and ((stored["weights"] > 0) & (stored["weights"] <= 1)).all()
            and np.allclose(stored["weights"].sum(axis=1), 1)
            and _are_covariances(stored["covariances"])
        )

    def describe(self, record: RunRecord, moment: Moment, numbers: Sequence[int]) -> str:
        learnt = record.parameters.get("sample_rows")
        if moment.position == 0:
            return f"Start: {counted(record.k, 'Gaussian')}, ready to play"
        if moment.at_end:
            empty = ", ".join(str(number) for number, size in zip(numbers, record.sizes, strict=True) if not size)
            sample = "" if learnt is None else f", on a sample of {counted(int(learnt[0]), 'row')}"
            return end_sentence(record) + sample + (f". No point is likeliest in cluster {empty}" if empty else "")
        if moment.position == 1:
            return "Expect: every point was shared among the Gaussians, by how likely it is under each"
        if moment.is_assign:
            changed = ("" if learnt is None else "about ") + counted(int(record.changed[moment.centroid_step]), "point")
            return f"Expect: the points were shared out again, and {changed} changed cluster"
        return "Maximise: each Gaussian moved, turned and stretched to fit its share of the points"

    def pseudocode(self, record: RunRecord | None, moment: Moment | None) -> Pseudocode:
        return Pseudocode(self.title, EM_LINES, stage_of(moment))

    def working(self, sheet: Worksheet, clusters: Clusters, record: RunRecord, moment: Moment) -> Working:
        if moment.position == 0:
            return starting(sheet, clusters, record)
        work_out = expecting if moment.is_assign else maximising
        return work_out(sheet, clusters, record, moment.centroid_step, self.cost_name)


def _are_covariances(matrices: Floats) -> bool:
    """Whether all are symmetric and positive definite."""
    variances = diagonals(matrices)
    if (variances < LEAST_VARIANCE).any():
        return False
    if matrices.shape[-1] == 1:
        return True
    deviations = np.sqrt(variances)
    scales = deviations[..., :, None] * deviations[..., None, :]
    if (np.abs(matrices) > 2 * scales).any():  # dividing could overflow
        return False
    correlations = matrices / scales
    return np.allclose(correlations, correlations.swapaxes(-1, -2)) and bool(np.linalg.eigvalsh(correlations).min() > 0)
