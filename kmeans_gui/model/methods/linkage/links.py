"""What the record of a linkage run holds in its `parameters`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.geometry.sampling import cluster_sizes
from kmeans_gui.model.methods.run import RunRecord

NEVER = 255  # the step of an edge between two clusters, and of the root, which has no edge


class Links(NamedTuple):
    """The fitted rows are those in the tree: all of them, or a sample. Row numbers take the smallest unsigned type."""

    labels: Labels  # (rows,): each row's cluster
    joined: Labels  # (rows,): the step at which it joins its cluster's main group
    sample: NDArray[Any]  # (fitted,): the fitted rows, rising; empty if they are all the rows
    parents: NDArray[Any]  # (fitted,): the row to which each fitted row's edge leads
    linked: Labels  # (fitted,): the step at which that edge is linked
    groups: Ints  # (steps,): how many groups the fitted rows form
    forced: Ints  # (steps,): how many of the step's links the Gini rule chose over a shorter edge
    threshold: Floats  # (1,): of the Gini index

    @property
    def fitted(self) -> Ints:
        return self.sample.astype(np.int64) if len(self.sample) else np.arange(len(self.labels))


def links_of(record: RunRecord) -> Links:
    return Links(**record.parameters)


def row_type(rows: int) -> np.dtype[Any]:
    return np.min_scalar_type(rows)


def are_sound(record: RunRecord, rows: int) -> bool:
    """Whether a record from a file has links of the right types and shapes, which point only at rows and clusters."""
    if set(record.parameters) != set(Links._fields):
        return False
    links, steps = links_of(record), len(record.history)
    fitted = links.sample.size or rows

    def holds(values: NDArray[Any], kind: Any, count: int, most: float) -> bool:
        return values.dtype == kind and values.shape == (count,) and bool(((values >= 0) & (values <= most)).all())

    return (
        steps <= NEVER
        and holds(links.labels, np.uint8, rows, record.k - 1)
        and holds(links.joined, np.uint8, rows, steps - 1)
        and holds(links.sample, row_type(rows), links.sample.size, rows - 1)
        and holds(links.parents, row_type(rows), fitted, rows - 1)
        and holds(links.linked, np.uint8, fitted, NEVER)
        and holds(links.groups, np.int64, steps, fitted)
        and holds(links.forced, np.int64, steps, fitted)
        and holds(links.threshold, np.float64, 1, 1)
        and np.array_equal(cluster_sizes(links.labels, record.k), record.sizes)
    )
