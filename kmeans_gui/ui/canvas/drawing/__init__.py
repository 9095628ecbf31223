"""How points, regions, trails and centroids are painted."""
