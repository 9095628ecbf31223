"""The verdict on k, and the vote behind it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.model.analysis.gap import gaps
from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.clustering.run import Run
from kmeans_gui.model.progress import Progress


@dataclass(frozen=True)
class Criterion:
    name: str
    ks: tuple[int, ...]
    values: tuple[float, ...]
    choice: int | None
    sample_size: int | None = None  # set when a sample of the rows was used
    higher_is_better: bool = True


@dataclass(frozen=True)
class Verdict:
    elbow: int | None
    suggested_k: int
    sentence: str
    criteria: tuple[Criterion, ...]


def judge(points: Floats, runs: Sequence[Run], seed: int, progress: Progress) -> Verdict:
    if len(runs) < 2:
        return Verdict(None, 1, "No clusters found.", ())
    rises = gaps(points, runs, seed, progress).rises
    k = int(np.argmax(rises >= rises.max() - 0.05)) + 1 if rises.max() > 0.12 else 1
    gap = Criterion("Gap statistic", tuple(range(1, len(runs) + 1)), tuple(rises.tolist()), k)
    return Verdict(k if k > 1 else None, k, f"The gap statistic suggests k = {k}.", (gap,))
