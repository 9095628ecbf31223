"""From points to a linkage run: the rows to fit, the choice of Gini threshold, and the steps that play."""

from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Ints, Labels, Metric, Progress, part, silent
from kmeans_gui.model.geometry.assignment import centres, centres_of
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.neighbours import cut_shares, nearest_neighbours
from kmeans_gui.model.geometry.points import count_distinct, frozen, too_close
from kmeans_gui.model.geometry.sampling import cluster_sizes, sample_rows
from kmeans_gui.model.geometry.trees.nearest import RowIndex
from kmeans_gui.model.geometry.trees.spanning import FEW_COLUMNS, SpanningTree, is_affordable, spanning_tree
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.methods.linkage.genie import SINGLE_LINKAGE, Hierarchy, hierarchies
from kmeans_gui.model.methods.linkage.links import NEVER, Links, row_type
from kmeans_gui.model.methods.run import Run, canonical_order

# Of the Gini index; a tie goes to the first. 0 absorbs a far row however large k is, and 0.7 allows unequal clusters.
THRESHOLDS = (0.3, 0.0, 0.5, 0.7)
_STEPS = 12
_SAMPLE_ROWS, _KD_SAMPLE_ROWS = 10_000, 100_000  # the second where a k-d tree serves
_LABELLING_WORK = 200_000_000_000  # sampled rows times the table's cells: some seconds
_GRAPH_ROWS, _GRAPH_WORK = 5_000, 2_000_000_000  # the most rows in the neighbour graph, and rows squared times columns
_CENTRE_CELLS = 200_000  # the centres on the way are those of a sample of this many cells


class Genie:
    """The hierarchies of valid `points`, (rows, d). They are built once, and then give any k quickly."""

    def __init__(
        self, points: Floats, metric: Metric = "euclidean", seed: int = 0, progress: Progress = silent
    ) -> None:
        rng = np.random.default_rng(seed)
        self._points, self._metric = points, metric
        self._fitted = _rows_to_fit(points, rng, part(progress, 0, 0))
        fitted = _take(points, self._fitted)
        tree = spanning_tree(fitted, metric, part(progress, 0, 0.7))
        self._hierarchies = hierarchies(tree, THRESHOLDS, part(progress, 0.7, 0.9))
        # Drawn by position in the tree, which is how a hierarchy gives its labels.
        self._judged = sample_rows(len(fitted), min(_GRAPH_ROWS, isqrt(_GRAPH_WORK // points.shape[1])), rng)
        judged = fitted[tree.order[self._judged]]
        self._neighbours = nearest_neighbours(judged, metric=metric, progress=part(progress, 0.9, 1)).rows
        self.most_clusters = min(int(np.count_nonzero(tree.joins)) + 1, MAX_K)

    def run(self, k: int, progress: Progress = silent) -> Run:
        """The run to k clusters."""
        return _played(self._points, self._fitted, self._best(k, progress), k, self._metric, progress)

    def labels(self, k: int, progress: Progress = silent) -> Labels:
        """The clusters of `run`, numbered in any order. Quicker than it, where all the rows were fitted."""
        if len(self._fitted) < len(self._points):
            return self.run(k, progress).assignment
        hierarchy, labels = self._best(k, progress), np.empty(len(self._points), np.uint8)
        labels[hierarchy.tree.order] = hierarchy.cut(k)[0]
        return labels

    def _best(self, k: int, progress: Progress) -> Hierarchy:
        """That of the threshold whose k clusters cut the fewest edges between neighbours."""
        if k > self.most_clusters:
            raise too_close(k)

        def cut(hierarchy: Hierarchy) -> float:
            progress(0)
            shares = cut_shares(self._neighbours, hierarchy.cut(k)[0][self._judged])
            return float(shares.sum()) + (k - len(shares))  # a cluster too small to be in the graph counts as all cut

        return min(self._hierarchies, key=cut)


def run_from_groups(points: Floats, fitted: Ints, groups: list[Ints], metric: Metric, progress: Progress) -> Run:
    """The run of single linkage within each of `groups`, which are disjoint lists of rows among `fitted`.

    The other rows of `fitted` join the group of their nearest row first.
    """
    fitted, members = np.sort(fitted), np.concatenate(groups)
    labels = np.full(len(points), -1)
    labels[members] = np.repeat(np.arange(len(groups)), [len(rows) for rows in groups])
    if len(strays := fitted[labels[fitted] < 0]):
        index = RowIndex(points[members], metric, part(progress, 0, 0.1))
        labels[strays] = labels[members[index.nearest(points[strays], part(progress, 0.1, 0.2))]]
    # One tree for each cluster, hung from the first position by an edge that is too long ever to be linked.
    trees, done = [], 0
    for cluster in range(len(groups)):
        own = np.flatnonzero(labels[fitted] == cluster)
        report = part(part(progress, 0.2, 0.7), done / len(fitted), (done + len(own)) / len(fitted))
        order, joins, parents = spanning_tree(points[fitted[own]], metric, report)
        parents += done
        if done:
            joins[0], parents[0] = np.inf, 0
        trees.append((own[order], joins, parents))
        done += len(own)
    tree = SpanningTree(*map(np.concatenate, zip(*trees, strict=True)))
    (hierarchy,) = hierarchies(tree, (SINGLE_LINKAGE,), part(progress, 0.7, 0.8))
    return _played(points, fitted, hierarchy, len(groups), metric, part(progress, 0.8, 1))


def _rows_to_fit(points: Floats, rng: np.random.Generator, progress: Progress) -> Ints:
    """All the rows or, if their tree is too much work, a sample with enough distinct rows for any k."""
    if is_affordable(*points.shape):
        return np.arange(len(points))
    few = points.shape[1] <= FEW_COLUMNS
    size = _KD_SAMPLE_ROWS if few else min(_SAMPLE_ROWS, _LABELLING_WORK // points.size)
    while not is_affordable(size, points.shape[1]):
        size //= 2
    chosen = sample_rows(len(points), size, rng)
    if count_distinct(points[chosen], MAX_K) == MAX_K:
        return chosen
    from kmeans_gui.model.geometry.distinct_kernels import distinct_rows

    return np.union1d(chosen, distinct_rows(frozen(points), MAX_K, progress)[0])


def _take(points: Floats, rows: Ints) -> Floats:
    """`points[rows]` for rising rows, without a copy when that is all of them."""
    return points if len(rows) == len(points) else points[rows]


def _played(points: Floats, fitted: Ints, hierarchy: Hierarchy, k: int, metric: Metric, progress: Progress) -> Run:
    """The merges down to k clusters as a run of a few steps, numbered canonically."""
    tree, count, sampled = hierarchy.tree, len(fitted), len(fitted) < len(points)
    groups = _groups_at_steps(count, k)
    steps = np.repeat(np.arange(1, len(groups), dtype=np.uint8), -np.diff(groups))
    edges = hierarchy.merges[: count - k, 0]

    def by_row(values: NDArray[Any]) -> NDArray[Any]:
        placed = np.empty_like(values)
        placed[tree.order] = values
        return placed

    def by_step(values: NDArray[Any]) -> NDArray[Any]:
        return np.append(0, np.add.reduceat(values, count - groups[:-1])) if len(values) else np.zeros(1)

    labels, joined = map(by_row, hierarchy.cut(k, steps))
    linked = np.full(count, NEVER, np.uint8)
    linked[edges] = steps
    parents = by_row(fitted[tree.order].astype(row_type(len(points)))[tree.parents.clip(0)])
    if sampled:
        nearest = RowIndex(points[fitted], metric, part(progress, 0, 0)).nearest(points, part(progress, 0, 0.8))
        nearest[fitted] = np.arange(count)
        labels, joined = labels[nearest], joined[nearest]
    history = _history(points, labels, joined, len(groups), k, metric, part(progress, 0.8, 1))
    order = canonical_order(history[-1])
    labels = np.argsort(order).astype(np.uint8)[labels]
    links = Links(
        labels=labels,
        joined=joined,
        sample=fitted[: count if sampled else 0].astype(parents.dtype),
        parents=parents,
        linked=by_row(linked),
        groups=groups,
        forced=by_step(hierarchy.forced[: count - k]).astype(np.int64),
        threshold=np.array([hierarchy.threshold]),
    )
    return Run(
        history=np.ascontiguousarray(history[:, order]),
        costs=by_step(tree.joins[edges]).cumsum(),
        changed=np.append(len(points), cluster_sizes(joined, len(groups))[1:]),
        sizes=cluster_sizes(labels, k),
        stop="converged",
        metric=metric,
        method="linkage",
        parameters=links._asdict(),
        assignment=labels,
    )


def _groups_at_steps(rows: int, k: int) -> Ints:
    """From `rows` down to k. The merges still to come shrink by a fixed ratio, so the last and largest play singly."""
    spare = np.geomspace(1, rows - k + 1, _STEPS + 1).round().astype(np.int64) - 1
    return k + np.unique(np.maximum(spare, np.arange(_STEPS + 1)).clip(max=rows - k))[::-1]


def _history(
    points: Floats, labels: Labels, joined: Labels, steps: int, k: int, metric: Metric, progress: Progress
) -> Floats:
    """(steps, k, d): the centre of each cluster's main group. The last are exact, even for a large table."""
    first = np.flatnonzero(joined == 0)
    first = first[np.unique(labels[first], return_index=True)[1]]  # a row of each cluster, so that none is empty
    shown = np.union1d(first, sample_rows(len(points), max(_CENTRE_CELLS // points.shape[1], 4 * MAX_K)))
    history = np.empty((steps, k, points.shape[1]))
    for step in range(steps - 1):
        progress(0)
        rows = shown[joined[shown] <= step]
        history[step] = centres_of(points[rows], labels[rows], k, metric)
    history[-1] = centres(Dataset(points, metric), labels, k, progress)
    return history
