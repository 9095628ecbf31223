"""Samples, lessons and icons."""
