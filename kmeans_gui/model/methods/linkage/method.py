"""Linkage as a method: its model at a step, and the words for each half-step."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, KMeansError, Labels, Mask, Metric, Progress, part, silent
from kmeans_gui.model.geometry.points import as_points, check_k, whole_number
from kmeans_gui.model.geometry.trees.nearest import RowIndex
from kmeans_gui.model.methods.linkage.fitting import Genie
from kmeans_gui.model.methods.linkage.links import are_sound, links_of
from kmeans_gui.model.methods.method import Method, Model
from kmeans_gui.model.methods.run import MethodName, Moment, Run, RunRecord, at_step
from kmeans_gui.model.methods.working.linkage import GENIE_LINES, joining, linkage_stage, linking, starting
from kmeans_gui.model.methods.working.pseudocode import Pseudocode
from kmeans_gui.model.methods.working.table import Clusters, Working, Worksheet
from kmeans_gui.model.words import counted

_NO_START = "Linkage does not start from centroids. Give a number of clusters instead."
_MOST_INDEXES = 4  # an index is as large as the fitted rows, so only the records in use keep theirs
_indexes: WeakKeyDictionary[RunRecord, tuple[RowIndex, Labels]] = WeakKeyDictionary()


@dataclass(eq=False)
class LinkedGroups(Model):
    """Rows have their final cluster at every step. What changes is which are linked, and which still wait."""

    points: Floats
    record: RunRecord
    step: int
    centroids: Floats

    def labels(self, progress: Progress = silent) -> Labels:
        return links_of(self.record).labels

    def assign(self, points: Floats, progress: Progress = silent) -> Labels:
        """The cluster of the nearest fitted row."""
        if (kept := _indexes.get(self.record)) is None:
            links = links_of(self.record)
            fitted = links.sample if len(links.sample) else slice(None)
            kept = RowIndex(self.points[fitted], self.record.metric, part(progress, 0, 0)), links.labels[fitted]
            if len(_indexes) >= _MOST_INDEXES:
                _indexes.clear()
            _indexes[self.record] = kept
        index, labels = kept
        return labels[index.nearest(points, progress)]

    def edges(self) -> Ints:
        links = links_of(self.record)
        linked = links.linked <= self.step
        return np.column_stack([links.fitted[linked], links.parents[linked].astype(np.int64)])

    def waiting(self) -> Mask:
        return links_of(self.record).joined > self.step


@dataclass(frozen=True)
class Linkage(Method):
    """In a move, groups are linked. In the assignment after it, rows newly linked to a main group join its cluster."""

    metric: Metric = "euclidean"
    name: MethodName = "linkage"
    title: str = "Linkage"
    cost_name: str = "Length of links"
    takes_start: bool = False

    def run(self, points: Floats, start: Floats, *, max_iter: int, epsilon: float, progress: Progress = silent) -> Run:
        raise KMeansError(_NO_START)

    def start_model(self, points: Floats, start: Floats) -> Model:
        raise KMeansError(_NO_START)

    def best_fit(self, points: Floats, k: int, *, seed: int = 0, progress: Progress = silent) -> Run:
        points, seed = as_points(points), whole_number(seed, "The seed", 0)
        k = check_k(points, k)
        return Genie(points, self.metric, seed, part(progress, 0, 0.6)).run(k, part(progress, 0.6, 1))

    def model(self, points: Floats, record: RunRecord, step: float = -1) -> LinkedGroups:
        return LinkedGroups(points, record, int(step) % len(record.history), at_step(record.history, step))

    def marks(self, record: RunRecord, step: float) -> Floats:
        """The point from which each main group grows. The mean of a ring lies outside it."""
        return record.history[0]

    def moved_cost(self, points: Floats, record: RunRecord, step: int, labels: Labels) -> float:
        return float(record.costs[step])

    def fits(self, record: RunRecord, rows: int) -> bool:
        return are_sound(record, rows)

    def describe(self, record: RunRecord, moment: Moment, numbers: Sequence[int]) -> str:
        links, step = links_of(record), moment.centroid_step
        points = counted(int(links.groups[0]), "sampled point" if len(links.sample) else "point")
        if moment.position == 0:
            return f"Start: {points}, each a group of its own"
        if moment.at_end:
            return f"Finished: {points} linked into {counted(record.k, 'cluster')}"
        if moment.position == 1:
            return "Each cluster's main group starts as one point, and the others wait"
        if moment.is_assign:
            if not record.changed[step]:
                return "Join: no main group grew, as those links were between waiting groups"
            return f"Join: {counted(int(record.changed[step]), 'point')} joined a cluster's main group"
        count, forced = int(links.groups[step - 1] - links.groups[step]), int(links.forced[step])
        left = f"{counted(int(links.groups[step]), 'group')} left"
        if not forced:
            return f"Link: the {'shortest edge' if count == 1 else f'{count:,} shortest edges'} between groups; {left}"
        chosen = "it" if count == 1 else f"{forced:,}"
        rule = f"The Gini rule gave {chosen} to a smallest group, as sizes were uneven (over {links.threshold[0]:g})"
        return f"Link: {counted(count, 'edge')}; {left}. {rule}"

    def pseudocode(self, record: RunRecord | None, moment: Moment | None) -> Pseudocode:
        return Pseudocode(self.title, GENIE_LINES, linkage_stage(record, moment))

    def working(self, sheet: Worksheet, clusters: Clusters, record: RunRecord, moment: Moment) -> Working:
        if moment.position == 0:
            return starting(sheet, record)
        if moment.is_assign:
            return joining(sheet, clusters, record, moment.centroid_step)
        return linking(sheet, record, moment.centroid_step, self.cost_name)
