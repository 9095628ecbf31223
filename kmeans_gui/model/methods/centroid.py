"""k-means and k-medians: the methods in which a point belongs to its nearest centroid."""

from collections.abc import Sequence
from dataclasses import dataclass

from kmeans_gui.model.basics import Floats, Labels, Metric, Progress, silent
from kmeans_gui.model.geometry.assignment import assign, row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.methods.lloyd import lloyd
from kmeans_gui.model.methods.method import Method, Model
from kmeans_gui.model.methods.run import MethodName, Moment, Run, RunRecord, at_step
from kmeans_gui.model.methods.search.best_fit import best_fit
from kmeans_gui.model.methods.working.centroid import assigning, lloyd_lines, moving, starting
from kmeans_gui.model.methods.working.pseudocode import Pseudocode, stage_of
from kmeans_gui.model.methods.working.table import Clusters, Working, Worksheet
from kmeans_gui.model.words import counted


@dataclass(frozen=True, eq=False)
class NearestCentroid(Model):
    points: Floats
    centroids: Floats
    metric: Metric

    def labels(self, progress: Progress = silent) -> Labels:
        return self.assign(self.points, progress)

    def assign(self, points: Floats, progress: Progress = silent) -> Labels:
        return assign(points, self.centroids, self.metric, progress)


@dataclass(frozen=True)
class CentroidMethod(Method):
    title: str
    cost_name: str
    metric: Metric
    centre_name: str
    name: MethodName = "kmeans"
    takes_start: bool = True

    def run(self, points: Floats, start: Floats, *, max_iter: int, epsilon: float, progress: Progress = silent) -> Run:
        return lloyd(points, start, max_iter=max_iter, epsilon=epsilon, metric=self.metric, progress=progress)

    def best_fit(self, points: Floats, k: int, *, seed: int = 0, progress: Progress = silent) -> Run:
        return best_fit(points, k, seed=seed, metric=self.metric, progress=progress)

    def model(self, points: Floats, record: RunRecord, step: float = -1) -> NearestCentroid:
        return self.start_model(points, at_step(record.history, step))

    def start_model(self, points: Floats, start: Floats) -> NearestCentroid:
        return NearestCentroid(points, start, self.metric)

    def moved_cost(self, points: Floats, record: RunRecord, step: int, labels: Labels) -> float:
        return float(row_costs(Dataset(points, self.metric), record.history[step], labels).sum())

    def describe(self, record: RunRecord, moment: Moment, numbers: Sequence[int]) -> str:
        step = moment.centroid_step
        if moment.position == 0:
            return start_sentence(record.k)
        if moment.at_end:
            return end_sentence(record)
        if moment.position == 1:
            return "Assign: every point joined its nearest centroid"
        if moment.is_assign:
            return f"Assign: {counted(int(record.changed[step]), 'point')} changed cluster"
        refilled = [str(numbers[refill.cluster]) for refill in record.refills if refill.step == step]
        if len(refilled) == 1:
            return f"Cluster {refilled[0]} was empty and moved to the farthest point"
        if refilled:
            return f"Clusters {', '.join(refilled)} were empty and moved to the farthest points"
        if record.polished and step == record.iterations:
            return "Polish: single points changed cluster where that lowered the cost"
        return f"Move: each centroid went to the {self.centre_name} of its points"

    def pseudocode(self, record: RunRecord | None, moment: Moment | None) -> Pseudocode:
        return Pseudocode(self.title, lloyd_lines(self.metric, self.centre_name), stage_of(moment))

    def working(self, sheet: Worksheet, clusters: Clusters, record: RunRecord, moment: Moment) -> Working:
        if moment.position == 0:
            return starting(sheet, clusters, record)
        work_out = assigning if moment.is_assign else moving
        return work_out(sheet, clusters, record, moment.centroid_step, self.cost_name)


K_MEANS = CentroidMethod("k-means", "SSE", "euclidean", "mean")
K_MEDIANS = CentroidMethod("k-medians", "Total distance", "manhattan", "median")


def start_sentence(k: int) -> str:
    return f"Start: {counted(k, 'centroid')}, ready to play"


def end_sentence(record: RunRecord) -> str:
    after = f"after {counted(record.iterations, 'iteration')}"
    if record.stop == "epsilon":
        return f"Stopped {after}: the centroids moved no more than epsilon"
    if record.stop == "max_iter":
        return f"Stopped at the cap of {counted(record.iterations, 'iteration')}, before converging"
    return f"Converged {after}" if record.iterations else "Converged at once: the centroids were already in place"
