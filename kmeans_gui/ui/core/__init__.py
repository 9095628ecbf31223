"""The store, and the jobs that work behind it."""
