"""The sample that the window opens on. Its sweep and VAT are shipped, so that they show before numba has loaded."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from kmeans_gui.model.samples.generators import generate
from kmeans_gui.model.session.file.document import load_session, save_session
from kmeans_gui.model.session.requests.data import BlocksRequest, FeaturesRequest
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import Session, new_session

PATH = Path(str(files("kmeans_gui.resources") / "first-sample.kmeans"))


@cache
def first_session() -> Session:
    return new_session(generate("blobs"))


def fill_results(results: Results) -> None:
    session, (shipped, known) = first_session(), load_session(PATH)
    ours, theirs = results.get(FeaturesRequest(session.scene.setup)), known.get(FeaturesRequest(shipped.scene.setup))
    if not np.allclose(ours.points, theirs.points):  # numpy does not promise the same random numbers in every version
        return
    for request, shipped_request in zip(session.stored_requests(), shipped.stored_requests(), strict=True):
        results.put(request, known.get(shipped_request))
    results.get(BlocksRequest(session.scene.setup))


def write_results() -> None:
    """Run by `make lessons`. A test checks that the file agrees with the model."""
    session, results = first_session(), Results()
    for request in session.stored_requests():
        results.get(request)
    save_session(PATH, session, results)
