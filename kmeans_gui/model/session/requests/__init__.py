"""Requests for results, and the cache that holds those."""
