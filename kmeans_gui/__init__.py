"""K-Means Lab: see k-means work, and trust what it finds."""
