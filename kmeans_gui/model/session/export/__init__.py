"""A run's results as tables and as text."""
