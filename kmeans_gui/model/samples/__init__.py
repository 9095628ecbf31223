"""Data that comes with the program: shipped tables and seeded generators."""
