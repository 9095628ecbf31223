from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from kmeans_gui.model import KMeansError, best_fit, cluster
from kmeans_gui.model.basics import Cancelled
from kmeans_gui.model.engine import parallel
from kmeans_gui.model.geometry.assignment import assign
from kmeans_gui.model.methods.catalogue import final_model, method_for, method_of
from kmeans_gui.model.methods.mixture import em, gaussians
from kmeans_gui.model.methods.run import moment_of
from kmeans_gui.model.samples.generators import generate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
MIXTURE = method_for("euclidean", "mixture")


def bars(rows=600, columns=2, seed=0):
    """Three long, tilted groups side by side, and the group of each row."""
    rng = np.random.default_rng(seed)
    truth, points = np.arange(rows) % 3, rng.normal(size=(rows, columns))
    points[:, 0] *= 2
    points[:, 1] = 0.3 * points[:, 1] + 0.8 * points[:, 0] + 3.5 * truth
    return points, truth


def run_from(points, start, max_iter=300, epsilon=0.0):
    return MIXTURE.run(points, np.array(start, float), max_iter=max_iter, epsilon=epsilon)


def densities(points, run, step=-1):
    parts = zip(run.parameters["weights"][step], run.history[step], run.parameters["covariances"][step], strict=True)
    return np.column_stack(
        [
            weight * multivariate_normal(mean, matrix if matrix.shape[1] > 1 else matrix[:, 0]).pdf(points)
            for weight, mean, matrix in parts
        ]
    )


def assert_sound(points, run):
    assert MIXTURE.fits(run.record, len(points)) and np.isfinite(run.costs).all()
    assert np.array_equal(final_model(points, run.record).labels(), run.labels)
    assert run.sizes.tolist() == np.bincount(run.labels, minlength=run.k).tolist()


@pytest.mark.parametrize("kind", ["full", "diag"])
@pytest.mark.parametrize("columns", [2, 5, 11])
def test_each_step_is_scikit_learns(columns, kind, monkeypatch):
    if kind == "diag":
        monkeypatch.setattr(gaussians, "MOST_FULL_CELLS", 0)
    points, _ = bars(columns=columns)
    run = run_from(points, points[:3], max_iter=4)
    first, last = run.parameters["covariances"][[0, -1]]
    theirs = GaussianMixture(
        3,
        covariance_type=kind,
        max_iter=4,
        tol=0,
        reg_covar=1e-8,
        weights_init=[1 / 3] * 3,
        means_init=points[:3],
        precisions_init=np.linalg.inv(first) if kind == "full" else 1 / first[..., 0],
    )
    with pytest.warns(match="converge"):
        theirs.fit(points)
    assert run.stop == "max_iter" and run.centroids == pytest.approx(theirs.means_, abs=1e-5)
    assert last.squeeze() == pytest.approx(theirs.covariances_, abs=1e-5)
    assert run.log_likelihood == pytest.approx(theirs.score(points), abs=1e-5)
    assert_sound(points, run)


def test_a_run_starts_at_the_nearest_centroid_and_only_gets_likelier():
    points, _ = bars()
    run = run_from(points, start := points[:3] + 1)
    nearest = assign(points, start)
    assert np.array_equal(MIXTURE.model(points, run, 0).labels(), nearest)
    assert np.array_equal(MIXTURE.start_model(points, start).labels(), nearest)
    assert run.stop == "converged" and (np.diff(run.costs) < 1e-9).all()
    assert run.changed[:2].tolist() == [600, np.count_nonzero(MIXTURE.model(points, run, 1).labels() != nearest)]
    assert run_from(points, start, epsilon=100.0).stop == "epsilon"


@pytest.mark.parametrize("rows", [600, 30_000])
def test_the_best_fit_finds_bars_that_k_means_cuts_across(rows):
    points, truth = bars(rows)
    run, k_means = MIXTURE.best_fit(points, 3), best_fit(points, 3)
    assert adjusted_rand_score(truth, run.labels) > 0.99 > 0.7 > adjusted_rand_score(truth, k_means.labels)
    assert run.log_likelihood >= GaussianMixture(3, random_state=0).fit(points).score(points) - 1e-6
    assert k_means.log_likelihood is None
    assert_sound(points, run)


def test_numbers_depend_on_neither_row_order_nor_cores(monkeypatch):
    points, _ = bars(30_000)
    run = MIXTURE.best_fit(points, 3)
    assert np.array_equal(MIXTURE.best_fit(points[::-1], 3, seed=4).labels[::-1], run.labels)
    monkeypatch.setattr(parallel, "CORES", 1)
    assert np.array_equal(MIXTURE.best_fit(points, 3).history, run.history)


def test_memberships_and_ellipses():
    points, _ = bars(columns=3)
    run = run_from(points, points[:3], max_iter=2)
    model, shares = final_model(points, run), densities(points, run)
    shares /= shares.sum(axis=1, keepdims=True)
    assert model.memberships(points).probability == pytest.approx(shares.max(axis=1))
    assert np.array_equal(model.memberships(points).runner_up, np.argsort(shares, axis=1)[:, -2])
    assert model.assign(points[:0]).shape == model.memberships(points[:0]).probability.shape == (0,)
    before, between, after = (MIXTURE.model(points, run, step).covariances(np.eye(3)[:2]) for step in (1, 1.5, 2))
    assert after == pytest.approx(run.parameters["covariances"][2, :, :2, :2])
    assert between == pytest.approx((before + after) / 2)
    assert model.memberships(np.full((1, 3), 1e140)).probability[0] > 0


@pytest.mark.parametrize(
    "change",
    [
        lambda points: points * 1e-100,
        lambda points: points * 1e100,
        lambda points: points * 1e4 + 1.7e18,
        lambda points: np.column_stack([points, np.full(len(points), 1.7e18)]),
        lambda points: np.column_stack([points, points.sum(axis=1)]),
    ],
    ids=["tiny", "huge", "timestamps", "constant", "collinear"],
)
def test_units_and_redundant_columns_change_nothing(change):
    points, truth = bars()
    run = MIXTURE.best_fit(points := change(points), 3)
    assert adjusted_rand_score(truth, run.labels) > 0.99
    assert_sound(points, run)


def test_one_huge_value_does_not_blur_the_other_clusters():
    points, truth = bars()
    run = MIXTURE.best_fit(np.vstack([points, [1e12, 1e12]]), 4)
    assert adjusted_rand_score(truth, run.labels[:-1]) > 0.99


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 40), st.integers(1, 50), st.integers(1, 5), st.integers(1, 6), st.sampled_from([1e-9, 1, 1e9]))
def test_ratings_duplicates_and_wide_tables_give_a_sound_run(rows, columns, levels, k, unit):
    points = np.random.default_rng(rows).integers(levels, size=(rows, columns)) * float(unit)
    distinct = np.unique(points, axis=0)[:k]
    assert_sound(points, MIXTURE.best_fit(points, len(distinct)))
    assert_sound(points, run_from(points, distinct + unit / 3))


def test_a_gaussian_far_from_every_row_stays_empty_and_is_named():
    points, _ = bars()
    run = run_from(points, [[0, 0], [1e4, 1e4]])
    assert run.sizes.tolist() == [600, 0] and run.centroids[1].tolist() == [1e4, 1e4]
    assert MIXTURE.describe(run, moment_of(run, None), [4, 7]).endswith("cluster 7")
    assert_sound(points, run)


def test_a_large_run_learns_from_a_sample_and_labels_every_row(monkeypatch):
    monkeypatch.setattr(em, "_STEP_WORK", 50_000)
    points, truth = bars(6000)
    for run in MIXTURE.best_fit(points, 3), run_from(points, [[0, 0], [0, 3.5], [0, 7]]):
        assert adjusted_rand_score(truth, run.labels) > 0.99
        assert run.log_likelihood == pytest.approx(np.log(densities(points, run).sum(axis=1)).mean())
        assert "on a sample of" in MIXTURE.describe(run, moment_of(run, None), [1, 2, 3])
        assert_sound(points, run)


def test_the_record_is_bounded(monkeypatch):
    monkeypatch.setattr(em, "_RECORD_CELLS", 120)
    points, _ = bars()
    run = run_from(points, points[:3] / 100)
    assert (run.iterations, run.stop) == (10, "max_iter")


def test_it_plays_as_expect_and_maximise():
    points, _ = bars()
    run = run_from(points, points[:3])
    words = [MIXTURE.describe(run, moment_of(run, at), [1, 2, 3]).split()[0] for at in (0, 1, 2, 3, None)]
    assert words == ["Start:", "Expect:", "Maximise:", "Expect:", "Converged"]
    assert MIXTURE.excess(-2.0, -2.0) == 0 and MIXTURE.excess(np.log(2) - 2, -2.0) == pytest.approx(1)


def test_manhattan_gives_the_same_mixture():
    points, _ = bars()
    run = method_for("manhattan", "mixture").best_fit(points, 3)
    assert run.metric == method_of(run).metric == "manhattan"
    assert np.array_equal(run.history, MIXTURE.best_fit(points, 3).history)


def test_unsound_stored_arrays_are_refused():
    points, _ = bars()
    record = run_from(points, points[:3]).record
    weights, covariances = record.parameters["weights"], record.parameters["covariances"]
    for damage in (
        {"weights": weights * 2},
        {"weights": weights[1:]},
        {"weights": weights.astype(np.float32)},
        {"covariances": covariances * np.nan},
        {"covariances": -covariances},
        {"covariances": covariances[..., :1]},
        {"covariances": np.broadcast_to([[1, 1.5], [1.5, 1]], covariances.shape)},
        {"covariances": np.broadcast_to([[1, 0.5], [0, 1]], covariances.shape)},
        {"sample_rows": np.array([601])},
        {"other": weights},
    ):
        assert not MIXTURE.fits(replace(record, parameters={**record.parameters, **damage}), 600)
    assert not MIXTURE.fits(replace(record, parameters={}), 600)


@pytest.mark.parametrize("rows", [600, 30_000])
def test_progress_rises_and_can_cancel(rows):
    points, seen = bars(rows)[0], []
    MIXTURE.best_fit(points, 3, progress=seen.append)
    assert (np.diff(seen) > -1e-9).all() and 0 <= seen[0] < 0.5 < seen[-1] <= 1

    def cancel(done):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        MIXTURE.best_fit(points, 3, progress=cancel)


def test_refusals():
    points, _ = bars()
    with pytest.raises(KMeansError, match="columns"):
        run_from(points, [[1, 2, 3]])
    with pytest.raises(KMeansError, match="columns"):
        final_model(points, MIXTURE.best_fit(points, 2)).assign(np.zeros((1, 3)))
    with pytest.raises(KMeansError):
        MIXTURE.best_fit(np.ones((9, 2)), 2)


@pytest.mark.parametrize("seed", range(3))
def test_long_groups_side_by_side_are_found(seed):
    table = generate("stretched", seed=seed)
    found = cluster(np.column_stack([table.column(name).values for name in "xy"]), 3, method="mixture")
    assert adjusted_rand_score(table.column("group").values, found.labels) > 0.99
