"""How long work reports, and how it is stopped."""

from collections.abc import Callable

# Called between chunks of work with the share done, 0..1. It may raise Cancelled.
Progress = Callable[[float], None]


def silent(done: float) -> None:
    """The progress callback of a caller that does not ask."""


def part(progress: Progress, begin: float, end: float) -> Progress:
    """Progress for a stage that covers `begin`..`end` of the whole."""
    return lambda done: progress(begin + (end - begin) * done)
