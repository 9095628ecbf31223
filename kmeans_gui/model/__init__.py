"""K-means with no window: numpy in, numpy out."""

from kmeans_gui.model.errors import KMeansError

__all__ = ["KMeansError"]
