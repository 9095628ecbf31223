"""Genie linkage: clusters of any shape, as groups that join along the minimum spanning tree."""
