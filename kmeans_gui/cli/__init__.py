"""`kmeans-cli`: the same session with no window."""
