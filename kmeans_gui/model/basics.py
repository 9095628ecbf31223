"""What every signature in the model is written with: names for arrays, the refusal, and progress."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
# One byte a row holds every cluster up to the limit on k.
Labels = NDArray[np.uint8]

Metric = Literal["euclidean", "manhattan"]
Scaling = Literal["auto", "zscore", "minmax", "none"]


class KMeansError(Exception):
    """A refusal. Its message is one line that names the cause and the remedy."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


# Called between chunks of work with the share done, 0..1. It may raise Cancelled.
Progress = Callable[[float], None]


def silent(done: float) -> None:
    """The progress callback of a caller that does not ask."""


def part(progress: Progress, begin: float, end: float) -> Progress:
    """Progress for a stage that covers `begin`..`end` of the whole."""
    return lambda done: progress(begin + (end - begin) * done)
