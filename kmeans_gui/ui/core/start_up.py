"""What is prepared behind the open window, in the order in which a user needs it."""

from PySide6.QtCore import QTimer

from kmeans_gui.model.session.first_sample import fill_results
from kmeans_gui.ui.core.jobs import Job
from kmeans_gui.ui.core.store import Store

PANELS_FIRST_MS = 60  # importing numba holds the GIL, and so would delay their pictures


def start_up(store: Store) -> None:
    """Shows the first sample's results, and then loads the kernels."""
    session, results = store.session, store.results

    def filled(job: Job) -> None:
        store.publish()
        QTimer.singleShot(PANELS_FIRST_MS, store, store.jobs.warm_up)

    store.jobs.start(Job(lambda job: fill_results(session, results), filled))
