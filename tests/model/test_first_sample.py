"""The results that are shipped with the first sample are those that the model finds. `make lessons` rebuilds them."""

import numpy as np

from kmeans_gui.model.samples.generators import generate
from kmeans_gui.model.session import first_sample
from kmeans_gui.model.session.first_sample import fill_results, first_session
from kmeans_gui.model.session.requests.data import OrderingRequest
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import new_session


def test_the_shipped_results_are_the_models():
    session, shipped, fresh = first_session(), Results(), Results()
    fill_results(shipped)
    sweep, ordering = session.scene.sweep, OrderingRequest(session.scene.setup)
    ours, theirs = shipped.peek(sweep), fresh.get(sweep)
    assert (ours.verdict.status, ours.verdict.suggested_k) == (theirs.verdict.status, theirs.verdict.suggested_k)
    # Past the true k the search may end a little differently on another processor.
    assert np.allclose([run.cost for run in ours.records], [run.cost for run in theirs.records], rtol=0.02)
    assert np.array_equal(shipped.peek(ordering).order, fresh.get(ordering).order)


def test_other_points_get_none_of_them(monkeypatch):
    session, results = new_session(generate("blobs", seed=99)), Results()
    monkeypatch.setattr(first_sample, "first_session", lambda: session)
    fill_results(results)
    assert results.peek(session.scene.sweep) is None
