"""The two half-steps of k-means: points to their nearest centroid, and centroids to their points."""

import numpy as np

from kmeans_gui.model.arrays import Floats, Labels, Metric


def assign(points: Floats, centroids: Floats, metric: Metric = "euclidean") -> Labels:
    power = 2 if metric == "euclidean" else 1
    return np.array([(np.abs(points - c) ** power).sum(axis=1) for c in centroids]).argmin(axis=0).astype(np.uint8)


def distances_to(points: Floats, centroids: Floats, labels: Labels, metric: Metric = "euclidean") -> Floats:
    return np.linalg.norm(points - centroids[labels], 2 if metric == "euclidean" else 1, axis=1)


def centres_of(points: Floats, labels: Labels, k: int, metric: Metric = "euclidean") -> Floats:
    centre = np.mean if metric == "euclidean" else np.median
    groups = (points[labels == j] for j in range(k))
    return np.array([centre(g, axis=0) if len(g) else np.full(points.shape[1], np.nan) for g in groups])
