"""Themes, cluster colours and the wording of numbers."""
