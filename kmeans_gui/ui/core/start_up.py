"""What is prepared behind the open window, in the order in which a user needs it."""

from PySide6.QtCore import QTimer

from kmeans_gui.model.session.first_sample import fill_results, first_session
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.ui.core.jobs import Job, Jobs
from kmeans_gui.ui.core.store import Store

PANELS_FIRST_MS = 60  # importing numba holds the GIL, and so would delay their pictures


def start_up(store: Store) -> None:
    """Shows the first sample's results, and then loads the kernels."""
    results = store.results

    def filled(job: Job) -> None:
        store.publish()
        QTimer.singleShot(PANELS_FIRST_MS, store, store.jobs.warm_up)

    store.jobs.start(Job(lambda job: fill_results(results), filled))


def rehearse(jobs: Jobs) -> None:
    """Finds the first sample's results afresh, so that the kernels are ready for the user's own data."""
    session, results = first_session(), Results()
    jobs.start(Job(lambda job: [results.get(one, job.progress) for one in session.stored_requests()], lambda job: None))
