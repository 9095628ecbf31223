"""Genie (Gagolewski, Bartoszuk and Cena, 2016): single linkage that keeps the sizes of its groups from growing uneven.

Groups merge along the edges of the minimum spanning tree, shortest first. While the Gini index of their sizes is above
a threshold, the next merge is along the shortest edge that touches a smallest group.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Labels, Mask, Progress
from kmeans_gui.model.engine.parallel import spread_reporting
from kmeans_gui.model.geometry.trees.spanning import SpanningTree

SINGLE_LINKAGE = 1.0  # a threshold that the Gini index never passes


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """All the merges of a tree's positions, in order. An edge is named by its later position."""

    tree: SpanningTree
    threshold: float
    merges: NDArray[np.int32]  # (rows - 1, 3): the edge, the leader of the smaller group, and that of the larger
    forced: Mask  # (rows - 1,): whether the Gini rule passed over a shorter edge

    def cut(self, k: int, steps: Labels | None = None) -> tuple[Labels, Labels]:
        """For each position, its cluster when k are left, and the step at which it joins that cluster's main group.

        `steps`, (rows - k,), gives the step of each merge, from 1. A cluster's main group is the larger side of each
        of its merges, back to a single row, which has step 0.
        """
        from kmeans_gui.model.methods.linkage.genie_kernels import hand_down

        rows = len(self.tree.order)
        labels, joined = np.zeros(rows, np.uint8), np.zeros(rows, np.uint8)
        labels[self.merges[rows - k :, 1]] = np.arange(1, k)  # the leader that is never absorbed keeps 0
        hand_down(self.merges[: rows - k], np.ones(rows - k, np.uint8) if steps is None else steps, labels, joined)
        return labels, joined


def hierarchies(tree: SpanningTree, thresholds: tuple[float, ...], progress: Progress) -> list[Hierarchy]:
    """The hierarchy for each Gini threshold, 0..1."""
    from kmeans_gui.model.methods.linkage.genie_kernels import merge_all

    rows, copies = len(tree.order), int(np.count_nonzero(tree.joins[1:] == 0))
    edges = np.argsort(tree.joins[1:], kind="stable") + 1
    links = np.stack([edges, edges, tree.parents[edges]], axis=1, dtype=np.int32)

    def merged(threshold: float) -> Hierarchy:
        leaders, sizes = np.arange(rows, dtype=np.int32), np.ones(rows, np.int32)
        larger_than = np.zeros(rows + 1, np.int32)
        larger_than[0] = rows
        merges, forced = np.empty_like(links), np.empty(rows - 1, np.bool_)
        merge_all(links.copy(), copies, threshold, leaders, sizes, larger_than, merges, forced)
        return Hierarchy(tree, threshold, merges, forced)

    return spread_reporting(merged, thresholds, progress)
