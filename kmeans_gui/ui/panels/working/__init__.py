"""The Working and Pseudocode panels."""
