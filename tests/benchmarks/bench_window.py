"""The window: launch, frames, stalls and memory. It draws offscreen unless QT_QPA_PLATFORM says otherwise."""

import tempfile
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import Row, dataset, probe, write_csv


def launched(folder, name, repeats, **variables):
    runs = []
    for _ in range(repeats):
        began = time.time()
        runs.append({key: moment - began for key, moment in probe(folder, name, **variables).items()})
    return {key: min(run[key] for run in runs) for key in runs[0]}


def launch_rows(folder):
    bare, ours = launched(folder, "launch_bare", 4)["drawn"], launched(folder, "launch", 4)
    first = launched(folder, "launch", 1, NUMBA_CACHE_DIR=str(folder / "nothing compiled"))
    note = f"elbow and VAT after {ours['filled']:.1f} s"
    yield Row("Launch to a drawn sample", ours["drawn"], "a bare pyqtgraph window", bare, 1 / 1.5, note)
    yield Row("First launch ever, to a drawn sample", first["drawn"], "a bare pyqtgraph window", bare, 1 / 1.5)
    note = f"elbow and VAT after {first['filled']:.0f} s"
    yield Row("First launch ever, to click and Play", first["playing"], "budget", 5, 1, note)


def frame_rows(folder):
    for n, budget, ratio in (100_000, 0.017, 20), (1_000_000, 0.033, 70):
        np.save(path := folder / "points.npy", dataset("overlapping", n, 2))
        ours, stock = probe(folder, "frames", path), probe(folder, "stock_frames", path)
        yield Row(f"Playback frame, {n:,} points", ours["playback"], "ScatterPlotItem", stock["playback"], ratio)
        for gesture, taken in ours.items():
            yield Row(f"{gesture.capitalize()} frame, {n:,} points", taken, "budget", budget, 1)


def stall_rows(folder):
    found = probe(folder, "stalls", write_csv(folder / "table.csv", dataset("separate", 1_000_000, 8)))
    yield Row("Peak memory, 1,000,000 x 8, all panels", found.pop("peak"), "budget", 1000, 1, unit="MB")
    yield Row("Cancel, 1,000,000 x 8", found.pop("cancel")[0], "budget", 0.2, 1)
    for name, (taken, stall) in found.items():
        yield Row(f"Longest stall: {name}", stall, "budget", 0.1, 1, f"takes {taken:.2g} s")


def rows():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from launch_rows(folder)
        yield from frame_rows(folder)
        yield from stall_rows(folder)
        turns = probe(folder, "pages")
        yield Row(
            "Slowest turn of a lesson page",
            turns["slowest"],
            "budget",
            0.2,
            1,
            f"median {turns['median'] * 1000:.0f} ms",
        )
