"""The `.kmeans` file."""
