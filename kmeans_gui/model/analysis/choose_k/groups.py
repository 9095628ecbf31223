"""How many natural groups there are: round ones, those of any shape, and oval ones."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kmeans_gui.model.analysis.choose_k.bottlenecks import CLOSED, NARROW
from kmeans_gui.model.analysis.choose_k.probe import LEAST_ROWS, Probe
from kmeans_gui.model.analysis.choose_k.valleys import borders, parts_ovals
from kmeans_gui.model.analysis.choose_k.verdict import Verdict
from kmeans_gui.model.arrays import Labels
from kmeans_gui.model.geometry.trees.spanning import spanning_tree
from kmeans_gui.model.methods.run import Run

_LEAST_SIZE = 5  # rows in a cluster, on average
_FIRM = 0.8  # of the votes
_WAIST = 0.6  # the width of the border between two Gaussians that overlap a little
_BENT = 2  # the width of the border between the halves of a ring, which meet at both ends
_CLEAR = 2  # of n rows along a curve, the widest gap is twice the next with a probability of about 2 / n


def count_natural_groups(ballot: Verdict, runs: Sequence[Run], probe: Probe, most: int) -> int:
    """1 if there are none. `runs` are the k-means fits for k = 1, 2, ..., and other methods are tried up to `most`."""
    k = _count_round(ballot, runs, probe)
    support = ballot.votes.count(k) / len(ballot.votes) if k > 1 else 0
    if support == 1:
        return k
    shapes = _count_shapes(probe, most)
    # Pieces of a curved group can pass for round or oval ones, so more groups than shapes need more evidence.
    doubtful = 1 < shapes < k and support < _FIRM and probe.graph.width(runs[k - 1].assignment[probe.rows]) > _WAIST
    if shapes > k or doubtful:
        return shapes
    while k < most and (fit := probe.fit("mixture", k + 1)) and has_ovals(probe, fit.assignment):
        k += 1
    return k


def has_ovals(probe: Probe, labels: Labels) -> bool:
    """Whether the clusters are ovals with valleys between them, and not the pieces of a bent band."""
    return parts_ovals(probe.leading, labels) and probe.graph.width(labels) < _BENT


def _count_round(ballot: Verdict, runs: Sequence[Run], probe: Probe) -> int:
    """The k with the most votes among those whose fit has valleys for borders, or 1. The elbow breaks a tie."""
    votes = Counter(k for k in ballot.votes if k and 1 < k <= len(probe.rows) // _LEAST_SIZE)
    for k in sorted(votes, key=lambda k: (-votes[k], k != ballot.elbow, -k)):
        found = borders(probe.leading, runs[k - 1].assignment[probe.rows])
        agreed = k == ballot.elbow and 2 * votes[k] > len(ballot.votes)
        if found.all_valleys() or (agreed and found.mostly_valleys()):
            return k
    return 1


def _count_shapes(probe: Probe, most: int) -> int:
    """The largest k at which linkage has closed borders, or else that with the narrowest, or 1."""
    joins = np.sort(spanning_tree(probe.smooth, probe.metric, probe.progress).joins)[::-1]
    widths = {1: NARROW}
    for k in range(min(most, len(probe.rows) // (LEAST_ROWS // 2)), 1, -1):
        if fit := probe.fit("linkage", k):
            widths[k] = probe.graph.width(fit.assignment)
            # The rows of a sparse curve have neighbours in other groups for lack of nearer ones, but none close by.
            is_clear = min(probe.graph.gap(fit.assignment), joins[k - 2]) > _CLEAR * joins[k - 1]
            if widths[k] < CLOSED or (is_clear and fit.sizes.min() >= LEAST_ROWS // 2):
                return k
    return min(widths, key=widths.__getitem__)
