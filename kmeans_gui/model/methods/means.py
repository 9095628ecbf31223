"""Lloyd's algorithm for Euclidean distance: sets up the kernels' state and runs them on all cores."""

import threading
import time
from math import isqrt
from typing import TYPE_CHECKING

import numpy as np

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.engine import parallel
from kmeans_gui.model.geometry.dataset import WORK_BETWEEN_REPORTS, Dataset
from kmeans_gui.model.methods.descent import Descent, Until, share_done
from kmeans_gui.model.methods.refill import refill
from kmeans_gui.model.methods.run import Refill, Run, Stop
from kmeans_gui.model.progress import Progress, part

if TYPE_CHECKING:
    from kmeans_gui.model.methods.lloyd_kernels import State


def k_means(sample: Dataset, start: Floats, until: Until, progress: Progress) -> Descent:
    from kmeans_gui.model.methods import lloyd_kernels as kernels

    stops: dict[int, Stop] = {kernels.CONVERGED: "converged", kernels.EPSILON: "epsilon", kernels.MAX_ITER: "max_iter"}
    state = kernels.begin(sample.rows, start, _pieces(sample, len(start)))
    refills: list[Refill] = []
    while True:
        _advance(sample, state, until, progress)
        status, step = int(state.control[kernels.STATUS]), int(state.control[kernels.STEP])
        if status in stops:
            break
        if status == kernels.EMPTY:
            done = share_done(step, until.max_iter)
            moved, new = refill(sample, state.history[step], state.labels(), step + 1, part(progress, done, done))
            state.move_to(moved)
            refills += new
        state = state.resumed()
    costs, changed, _ = state.log[: step + 1].T
    sizes = state.tallies[-1, :, kernels.SIZE].astype(np.int64)
    history = state.history[: step + 1].copy()
    record = history, costs.copy(), changed.astype(np.int64), sizes, stops[status], sample.metric, tuple(refills)
    tied = bool(state.control[kernels.TIED] or refills)
    return Descent(Run(*record, assignment=state.labels()), state.clusters[kernels.ERROR], tied)


def _pieces(sample: Dataset, k: int) -> int:
    """A power of two that depends on the data alone, so that sums are added in the same order on any machine."""
    work = sample.work(k)
    if work < 200_000:
        return 1
    wanted = min(isqrt(work // 25_000), sample.rows // k // 2, 128)
    # Each piece has a tally of k rows, so wide data gets no more of them than cancelling in time needs.
    wanted = min(wanted, max(2_000_000 // (k * sample.columns), work // 100_000_000))
    return 1 << max(wanted.bit_length() - 1, 0)


def _advance(sample: Dataset, state: "State", until: Until, progress: Progress) -> None:
    """Runs until the kernels stop or need help."""
    from kmeans_gui.model.methods import lloyd_kernels as kernels

    control, k, pieces = state.control, len(state.anchors), len(state.tallies) - 1
    # Remembering more steps saves visits to rows, and costs a look at every centroid for each.
    memory = min(2 << isqrt(sample.rows // k).bit_length() - 1, 1 << kernels.STEP_BITS)
    budget = WORK_BETWEEN_REPORTS // sample.row_work(k)
    caller = threading.get_ident()

    def work(home: int) -> None:
        space = kernels.workspace(sample.columns)
        try:
            while control[kernels.STATUS] == kernels.RUNNING:
                if threading.get_ident() == caller:
                    progress(share_done(int(control[kernels.STEP]), until.max_iter))
                if not kernels.advance(sample.points, sample.weights, state, memory, *until, home, budget, *space):
                    time.sleep(0)
        except BaseException:
            control[kernels.STATUS] = kernels.CANCELLED
            raise

    workers = min(parallel.CORES, pieces)
    parallel.spread(work, [worker * pieces // workers for worker in range(workers)])
