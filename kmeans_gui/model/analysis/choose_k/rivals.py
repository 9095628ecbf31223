"""Whether another method finds k groups that k-means cuts across."""

import numpy as np

from kmeans_gui.model.analysis.choose_k.bottlenecks import CLOSED
from kmeans_gui.model.analysis.choose_k.groups import has_ovals
from kmeans_gui.model.analysis.choose_k.probe import LEAST_ROWS, Probe
from kmeans_gui.model.analysis.choose_k.valleys import borders
from kmeans_gui.model.basics import Floats, Ints, Labels, Progress, part
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.methods.run import MethodName, Run

RIVALS: tuple[MethodName, ...] = ("mixture", "linkage")  # the simpler first
# The most edges that a rival may cut, as a share of those that the simpler method cuts. Linkage saves some in any
# cloud by winding between single rows, so it must save far more where its borders are no narrower than its clusters.
_MIXTURE_CUTS, _LINKAGE_CUTS, _WIDE_LINKAGE_CUTS = 0.75, 0.65, 0.25
_SAME = 0.97  # labellings that agree on this share of a cluster's rows, on average, do equally well


def better_fit(points: Floats, rows: Ints, probe: Probe, run: Run, progress: Progress) -> Run | None:
    """The best fit to `points` of a method that does clearly better than `run`, if there is one.

    `run` is a k-means fit to the rows from which `probe` was drawn, and `rows` are the probe's places in `points`.
    """
    k, plain = run.k, run.assignment[probe.rows]
    if k == 1 or len(rows) < LEAST_ROWS or probe.graph.width(plain) < CLOSED:
        return None
    tried = {name: fit for name in RIVALS if (fit := probe.fit(name, k))}
    labellings = {name: fit.assignment for name, fit in tried.items()}
    whole = tried if len(rows) == len(points) else {}
    # A method that wins on a sample has to win again with its fit to all the rows.
    while (winner := _winner(probe, plain, labellings)) != "kmeans" and winner not in whole:
        stage = part(progress, len(whole) / len(RIVALS), (len(whole) + 1) / len(RIVALS))
        whole[winner] = method_for(probe.metric, winner).best_fit(points, k, seed=probe.seed, progress=stage)
        labellings[winner] = whole[winner].assignment[rows]
    return whole.get(winner)


def _winner(probe: Probe, best: Labels, labellings: dict[MethodName, Labels]) -> MethodName:
    winner: MethodName = "kmeans"
    for name, labels in labellings.items():
        cuts, before, width = probe.graph.cut_share(labels), probe.graph.cut_share(best), probe.graph.width(labels)
        if name == "mixture":
            only_ovals = has_ovals(probe, labels) and not borders(probe.leading, best).mostly_valleys()
            wins = cuts < _MIXTURE_CUTS * before or only_ovals
        else:
            wins = cuts < (_LINKAGE_CUTS if width < 1 else _WIDE_LINKAGE_CUTS) * before
        if wins and _agreement(labels, best) < _SAME:
            winner, best = name, labels
    return winner


def _agreement(labels: Labels, others: Labels) -> float:
    """The mean over the clusters of their largest overlap with one of `others`, as a share of the larger of the two."""
    k = int(max(labels.max(), others.max())) + 1
    shared = np.bincount(labels.astype(int) * k + others, minlength=k * k).reshape(k, k)
    return float((shared / np.maximum.outer(shared.sum(axis=1), shared.sum(axis=0)).clip(1)).max(axis=1).mean())
