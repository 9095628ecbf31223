"""The gap statistic (Tibshirani, Walther and Hastie, 2001): how much more tightly the rows cluster than even ones."""

from collections.abc import Sequence

import numpy as np

from kmeans_gui.model.analysis.choose_k.verdict import Criterion
from kmeans_gui.model.basics import Floats, Metric, Progress, part
from kmeans_gui.model.geometry.components import principal_components
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.methods.run import Run
from kmeans_gui.model.methods.search.best_fit import quick_costs

_REFERENCES = 6
_REFERENCE_CELLS, _LEAST_ROWS, _MOST_ROWS = 200_000, 300, 2000
_SLACK = 0.03  # the references get quick fits, which lose about this share of their fall in cost


def log_costs(costs: Floats, metric: Metric) -> Floats:
    """Logarithms of costs as shares of the first, squared for Manhattan distance so that both metrics read alike."""
    shares = costs / np.maximum(costs[0], np.finfo(float).tiny)
    return np.log(np.maximum(shares**2 if metric == "manhattan" else shares, np.finfo(float).eps ** 2))


def reference_rows(columns: int) -> int:
    return int(np.clip(_REFERENCE_CELLS // columns, _LEAST_ROWS, _MOST_ROWS))


def gap_statistic(points: Floats, runs: Sequence[Run], top: int, seed: int, progress: Progress) -> Criterion:
    """The gap less its value at k = 1. Its choice is the smallest k that comes near the highest point up to `top`."""
    rng, metric = np.random.default_rng([seed, 1]), runs[0].metric
    sample = points[sample_rows(len(points), reference_rows(points.shape[1]), rng)]
    logs = _references(sample, len(runs), metric, rng, progress)
    gaps = logs.mean(axis=0) - log_costs(np.array([run.sse for run in runs]), metric)
    best = int(gaps[:top].argmax())
    margin = 2 * logs[:, best].std(ddof=1) + _SLACK * min(-logs[:, best].mean(), 1)
    choice, size = int(np.argmax(gaps >= gaps[best] - margin)) + 1, len(sample) if len(sample) < len(points) else None
    return Criterion("Gap statistic", tuple(run.k for run in runs), tuple(gaps.tolist()), choice, size)


def _references(sample: Floats, k_max: int, metric: Metric, rng: np.random.Generator, progress: Progress) -> Floats:
    """(references, `k_max`): the `log_costs` of sets of rows that are uniform in a box round `sample`."""
    centre, axes, _ = principal_components(sample, sample.shape[1])
    sides = np.ptp((sample - centre) @ axes.T, axis=0)

    def draw(edges: Floats, done: int) -> Floats:
        box, report = rng.random((len(sample), len(edges))) @ edges, part(progress, *[done / _REFERENCES] * 2)
        return log_costs(quick_costs(box, k_max, seed=int(rng.integers(2**31)), metric=metric, progress=report), metric)

    # Equally long axes point anywhere, and a box along them is too wide. So one along the columns is tried too.
    boxes = sides[:, None] * axes if metric == "manhattan" else np.diag(sides), np.diag(np.ptp(sample, axis=0))
    first, edges = min(((draw(edges, 0), edges) for edges in boxes), key=lambda drawn: drawn[0].sum())
    return np.array([first, *(draw(edges, done) for done in range(1, _REFERENCES))])
