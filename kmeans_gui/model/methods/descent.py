"""What the two kinds of Lloyd's algorithm take and give."""

from typing import NamedTuple

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.methods.run import Run


class Until(NamedTuple):
    """When a run that has not converged stops."""

    max_iter: int = 300
    epsilon: float = 0.0
    settled: float = 0.0  # the share of the cost that a step must save; for the search's trial runs


class Descent(NamedTuple):
    run: Run
    errors: Floats  # (k,): each cluster's part of the cost
    tied: bool  # the numbering of the clusters may have decided something


def share_done(step: int, max_iter: int) -> float:
    """A guess, as nobody knows how many steps a run will take."""
    return max(step / (step + 30), step / (max_iter + 1))
