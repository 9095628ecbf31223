"""Presenting: a page as a slide, and two scenes side by side."""
