"""The few far rows that take centroids for themselves, and what they do to the verdict."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from kmeans_gui.model.analysis.choose_k.verdict import Verdict
from kmeans_gui.model.analysis.outliers.scores import outliers
from kmeans_gui.model.arrays import Floats, Mask
from kmeans_gui.model.methods.run import Run
from kmeans_gui.model.progress import Progress, part

_LEAST_ROWS = 20
_MOST_TOGETHER = 5
_FAR = 1.5  # rims


def find_strays(points: Floats, runs: Sequence[Run], progress: Progress) -> Mask:
    """Rows that get a tiny cluster in one of `runs`, and are clear outliers in the run before."""
    strays, seen = np.zeros(len(points), bool), np.zeros(len(points), bool)
    few = np.clip(len(points) // 40, 1, _MOST_TOGETHER) if len(points) >= _LEAST_ROWS else 0
    for before, run in pairwise(runs):
        if (tiny := run.sizes <= few).any() and (new := tiny[run.assignment] & ~seen).any():
            stage = part(progress, before.k / len(runs), run.k / len(runs))
            strays |= new & (outliers(points, before, progress=stage).scores > _FAR)
            seen |= new
    return strays


def count_groups(run: Run, strays: Mask) -> int:
    """The clusters that are mostly ordinary rows."""
    return int(np.count_nonzero(run.sizes > 2 * np.bincount(run.assignment[strays], minlength=run.k)))


def with_strays(verdict: Verdict, runs: Sequence[Run], strays: Mask) -> Verdict:
    """The `verdict` on the other rows, as advice for all of them: k must leave a centroid for every group."""
    groups, count = verdict.suggested_k, int(strays.sum())
    rows = "1 stray row" if count == 1 else f"{count} stray rows"
    k = next((run.k for run in runs[groups - 1 :] if count_groups(run, strays) >= groups), None)
    if k == groups:
        return replace(verdict, stored_sentence=f"{verdict.sentence} The criteria leave out {rows}.")
    if k is None:
        return replace(verdict, stored_sentence=f"{verdict.sentence} Remove {rows} first: strays take the centroids.")
    finding = verdict.sentence.replace(f"Suggested k = {groups}", f"{groups} groups")
    spare = "1 centroid is" if k == groups + 1 else f"{k - groups} centroids are"
    return replace(verdict, suggested_k=k, stored_sentence=f"{finding} Suggested k = {k}, as {spare} spent on {rows}.")
