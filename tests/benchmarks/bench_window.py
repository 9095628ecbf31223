"""The window: launch, frames, stalls and memory. It draws offscreen unless QT_QPA_PLATFORM says otherwise."""

import tempfile
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import Row, dataset, probe, write_csv

PHOTOGRAPH = Path(__file__).parents[2] / "resources" / "samples" / "photo.png"


def launched(folder, name, repeats, **variables):
    runs = []
    for _ in range(repeats):
        began = time.time()
        runs.append({key: moment - began for key, moment in probe(folder, name, **variables).items()})
    return {key: min(run[key] for run in runs) for key in runs[0]}


def launch_rows(folder):
    bare, ours = launched(folder, "launch_bare", 4)["drawn"], launched(folder, "launch", 4)
    first = launched(folder, "launch", 1, NUMBA_CACHE_DIR=str(folder / "nothing compiled"))
    peer = "a bare pyqtgraph window"
    yield Row("Launch to a drawn sample", ours["drawn"], peer, bare, 1 / 1.5)
    yield Row("Launch to its elbow and VAT", ours["filled"], peer, bare, 1 / 2)
    yield Row("First launch ever, to a drawn sample", first["drawn"], peer, bare, 1 / 1.5)
    yield Row("First launch ever, to its elbow and VAT", first["filled"], peer, bare, 1 / 8)
    yield Row("First launch ever, to click and Play", first["playing"], "budget", 5, 1)


def frame_rows(folder):
    for n, budget, ratio in (100_000, 0.017, 20), (1_000_000, 0.033, 70):
        np.save(path := folder / "points.npy", dataset("overlapping", n, 2))
        ours, stock = probe(folder, "frames", path), probe(folder, "stock_frames", path)
        yield Row(f"Playback frame, {n:,} points", ours["playback"], "ScatterPlotItem", stock["playback"], ratio)
        for gesture, taken in ours.items():
            yield Row(f"{gesture.capitalize()} frame, {n:,} points", taken, "budget", budget, 1)


def stalls_of(found):
    for name, (taken, stall) in found.items():
        yield Row(f"Longest stall: {name}", stall, "budget", 0.1, 1, f"takes {taken:.2g} s")


def stall_rows(folder):
    found = probe(folder, "stalls", write_csv(folder / "table.csv", dataset("separate", 1_000_000, 8)))
    yield Row("Peak memory, 1,000,000 x 8, all panels", found.pop("peak"), "budget", 1000, 1, unit="MB")
    yield Row("Cancel, 1,000,000 x 8", found.pop("cancel")[0], "budget", 0.2, 1)
    yield from stalls_of(found)


def photograph_rows(folder):
    from PIL import Image

    large = np.asarray(Image.open(PHOTOGRAPH).convert("RGB").resize((5472, 3648)))
    grain = np.random.default_rng(0).integers(-8, 9, large.shape, np.int16)
    Image.fromarray((large + grain).clip(0, 255).astype(np.uint8)).save(path := folder / "photograph.jpg", quality=92)
    found = probe(folder, "photograph", path)
    yield Row("Peak memory, a 20-megapixel photograph", found.pop("peak"), "budget", 1000, 1, unit="MB")
    yield from stalls_of(found)


def rows():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from launch_rows(folder)
        yield from frame_rows(folder)
        yield from stall_rows(folder)
        yield from photograph_rows(folder)
        turns = probe(folder, "pages")
        yield Row(
            "Slowest turn of a lesson page",
            turns["slowest"],
            "budget",
            0.2,
            1,
            f"median {turns['median'] * 1000:.0f} ms",
        )
