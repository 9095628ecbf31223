"""What holds for any table, tried on small whole numbers, which are full of ties and repeats."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from kmeans_gui.model import best_fit, lloyd
from kmeans_gui.model.geometry.assignment import assign, centres_of, distances_to

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
metrics = st.sampled_from(["euclidean", "manhattan"])


@st.composite
def problems(draw):
    rows, columns = draw(st.integers(1, 60)), draw(st.integers(1, 5))
    points = draw(arrays(np.int64, (rows, columns), elements=st.integers(-6, 6), fill=st.nothing())).astype(float)
    k = draw(st.integers(1, min(len(np.unique(points, axis=0)), 9)))
    return points, draw(arrays(np.int64, (k, columns), elements=st.integers(-9, 9))).astype(float)


def assert_consistent(points, run):
    labels = np.array([assign(points, centroids, run.metric) for centroids in run.history])
    power = 2 if run.metric == "euclidean" else 1
    costs = [(distances_to(points, *step, run.metric) ** power).sum() for step in zip(run.history, labels, strict=True)]
    assert np.array_equal(run.labels, labels[-1])
    assert run.costs == pytest.approx(costs)
    assert (np.diff(run.costs) <= 1e-9).all()
    assert run.changed.tolist() == [len(points), *(labels[1:] != labels[:-1]).sum(axis=1)]
    assert len(np.unique(run.history, axis=0)) == len(run.history)
    assert run.stop == "converged" and run.sizes.all()
    assert centres_of(points, run.assignment, run.k, run.metric) == pytest.approx(run.centroids)


@quick
@given(problems(), metrics)
def test_a_run_agrees_with_its_steps_and_its_cost_never_rises(problem, metric):
    points, start = problem
    run = lloyd(points, start, metric=metric)
    assert_consistent(points, run)
    for refill in run.refills:
        assert refill.cluster not in assign(points, run.history[refill.step - 1], metric)
        assert np.array_equal(run.history[refill.step, refill.cluster], points[refill.row])


@quick
@given(problems(), metrics, st.integers(0, 99))
def test_a_best_fit_agrees_with_its_steps_and_beats_any_start(problem, metric, seed):
    points, start = problem
    run = best_fit(points, len(start), seed=seed, metric=metric)
    assert_consistent(points, run)
    assert run.sse <= lloyd(points, start, metric=metric).sse + 1e-9
    assert (np.diff(run.centroids.sum(axis=1)) >= -1e-8 * np.ptp(run.centroids)).all()


@quick
@given(problems(), metrics, st.integers(-400, 400))
def test_a_change_of_units_changes_nothing(problem, metric, power):
    points, start = problem
    run, scaled = (lloyd(points * unit, start * unit, metric=metric) for unit in (1, 2.0**power))
    assert np.array_equal(scaled.history, run.history * 2.0**power)


@quick
@given(st.integers(0, 999), metrics, st.floats(-1e6, 1e6))
def test_a_shift_and_the_order_of_rows_change_nothing(seed, metric, shift):
    rng = np.random.default_rng(seed)
    points, order = rng.normal(size=(200, 3)), rng.permutation(200)
    run, other = (
        lloyd(points, points[:4], metric=metric),
        lloyd(points[order] + shift, points[:4] + shift, metric=metric),
    )
    assert np.array_equal(other.labels, run.labels[order])
    assert other.sse == pytest.approx(run.sse)
