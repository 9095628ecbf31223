"""Why a point is where it is: how it stands to each cluster, by the rule of the model's own method."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Metric
from kmeans_gui.model.geometry.pairs import distances_from
from kmeans_gui.model.methods.linkage.method import LinkedGroups
from kmeans_gui.model.methods.method import Model
from kmeans_gui.model.methods.mixture.gaussians import MixtureModel
from kmeans_gui.model.methods.working.mixture import responsibilities


@dataclass(frozen=True, eq=False)
class Standing:
    measure: Literal["distance", "probability", "neighbour"]  # a neighbour is a cluster's nearest point
    values: Floats  # (k,): infinite for a cluster that has no neighbour to offer
    ends: Floats  # (k, d): what each value is measured to
    order: Ints  # (k,): the clusters, best first
    neighbours: Ints | None = None  # (k,)


def by_distance(point: Floats, centroids: Floats, metric: Metric) -> Standing:
    """How `point`, (d,), stands to `centroids`, (k, d). Ties go to the lower index, as in an assign."""
    distances = distances_from(point, centroids, metric)
    return Standing("distance", distances, centroids, np.argsort(distances, kind="stable"))


def standing(model: Model, points: Floats, point: int, metric: Metric) -> Standing:
    """How one of the `points`, (rows, d), that `model` learnt from stands to its clusters."""
    if isinstance(model, MixtureModel):
        shares = responsibilities(points[[point]], model.gaussians)[0][0]
        return Standing("probability", shares, model.centroids, np.argsort(-shares, kind="stable"))
    if isinstance(model, LinkedGroups):
        return _by_neighbours(model, point, metric)
    return by_distance(points[point], model.centroids, metric)


def _by_neighbours(model: LinkedGroups, point: int, metric: Metric) -> Standing:
    """Only points that have joined their cluster count."""
    distances, labels = distances_from(model.points[point], model.points, metric), model.labels()
    distances[model.waiting()] = distances[point] = np.inf
    least, neighbours = np.full(len(model.centroids), np.inf), np.zeros(len(model.centroids), np.int64)
    np.minimum.at(least, labels, distances)
    nearest = np.flatnonzero(distances == least[labels])
    neighbours[labels[nearest]] = nearest
    return Standing("neighbour", least, model.points[neighbours], np.argsort(least, kind="stable"), neighbours)
