"""Getting the first click ready ahead of time."""

import numpy as np

from kmeans_gui.model.geometry.assignment import assign
from kmeans_gui.model.methods.lloyd import lloyd


def warm_up() -> None:
    """Compiles, or loads from the cache, what placing a centroid and playing the run need."""
    points = np.array([[0.0], [1.0], [3.0]])
    assign(points, points[:2])
    lloyd(points, points[:2])
