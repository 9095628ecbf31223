"""How many natural groups there are: round ones, those of any shape, and oval ones."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kmeans_gui.model.analysis.choose_k.bottlenecks import CLOSED, NARROW
from kmeans_gui.model.analysis.choose_k.probe import LEAST_ROWS, Probe
from kmeans_gui.model.analysis.choose_k.valleys import borders, parts_ovals
from kmeans_gui.model.analysis.choose_k.verdict import Verdict
from kmeans_gui.model.basics import Labels
from kmeans_gui.model.geometry.trees.spanning import spanning_tree
from kmeans_gui.model.methods.run import Run

_LEAST_SIZE = 5  # rows in a cluster, on average
_FIRM = 0.8  # of the votes
_WAIST = 0.6  # the width of the border between two Gaussians that overlap a little
_BENT = 2  # a border wider than this cuts through a band, whatever a view from the side shows
_LEVELS_OFF = 0.6  # along a curve, each further Gaussian gains more than this share of what the one before did
_LOOK_AHEAD = 3  # groups; with too few Gaussians for stripes side by side, one lies across two and shows no valley
_HOPELESS = 0.08  # once linkage cuts this share of the edges, more clusters will not be groups either
_CLEAR = 2  # of n rows along a curve, the widest gap is twice the next with a probability of about 2 / n


def count_natural_groups(ballot: Verdict, runs: Sequence[Run], probe: Probe, most: int) -> int:
    """1 if there are none. `runs` are the k-means fits for k = 1, 2, ..., and other methods are tried up to `most`."""
    k = _count_round(ballot, runs, probe)
    support = ballot.votes.count(k) / len(ballot.votes) if k > 1 else 0
    if support == 1:
        return k
    shapes = _count_shapes(probe, most)
    # One group that stands apart does not make one group of all the rest, if the vote on them is firm.
    if ballot.elbow and 1 < shapes < ballot.elbow and ballot.votes.count(ballot.elbow) >= _FIRM * len(ballot.votes):
        return ballot.elbow
    # Pieces of a curved group can pass for round or oval ones, so more groups than shapes need more evidence.
    if 1 < shapes < k and support < _FIRM:
        mixture = probe.fit("mixture", k)
        labellings = runs[k - 1].assignment[probe.rows], *([mixture.assignment] if mixture else [])
        k = k if min(map(probe.graph.width, labellings)) < _WAIST else 1
    return _count_ovals(probe, max(k, shapes), most)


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
    widths, closed = {1: NARROW}, 0
    for k in range(2, min(most, len(probe.rows) // (LEAST_ROWS // 2)) + 1):
        labels = probe.linked(k)
        if labels is None or probe.graph.cut_share(labels) > _HOPELESS:
            break
        widths[k] = probe.graph.width(labels)
        # The rows of a sparse curve have neighbours in other groups for lack of nearer ones, but none close by.
        is_clear = min(probe.graph.gap(labels), joins[k - 2]) > _CLEAR * joins[k - 1]
        if widths[k] < CLOSED or (is_clear and np.bincount(labels).min() >= LEAST_ROWS // 2):
            closed = k
    return closed or min(widths, key=widths.__getitem__)


def _price_of_a_gaussian(rows: int, columns: int) -> float:
    """What BIC charges for its weight, mean and covariance, as a log-likelihood for each row."""
    return (1 + columns + columns * (columns + 1) / 2) * float(np.log(rows)) / (2 * rows)


def _count_ovals(probe: Probe, least: int, most: int) -> int:
    """The k up to which the mixture adds ovals to `least` groups, if its likelihood levels off there, or `least`."""
    k, price = least, _price_of_a_gaussian(*probe.points.shape)
    for count in range(least + 1, most + 1):
        if count - k > _LOOK_AHEAD:
            break
        fewer, fit = probe.fit("mixture", count - 1), probe.fit("mixture", count)
        if not (fewer and fit) or fewer.cost - fit.cost < price:
            break
        k = count if has_ovals(probe, fit.assignment) else k
    fits = [probe.fit("mixture", count) for count in (k - 1, k, k + 1)] if k > least else []
    gains = -np.diff([fit.cost for fit in fits if fit])
    return least if len(gains) == 2 and gains[1] > _LEVELS_OFF * gains[0] else k
