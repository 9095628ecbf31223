"""From the criteria's choices to one k and its sentence: a vote, checked against where the rows thin out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.model.analysis.choose_k.islands import islands
from kmeans_gui.model.analysis.choose_k.valleys import Border, borders, count_valleys, mostly_cuts
from kmeans_gui.model.arrays import Floats, Ints, Labels, Metric
from kmeans_gui.model.progress import Progress

_WHOLE = 0.9  # the share of a group that one cluster must hold


@dataclass(frozen=True)
class Vote:
    k: int
    agreeing: int
    voters: int
    still_rising: bool  # k is merely the end of the range

    @property
    def unanimous(self) -> bool:
        return self.agreeing == self.voters

    @property
    def firm(self) -> bool:
        return self.agreeing >= 0.8 * self.voters and not self.still_rising

    @property
    def tally(self) -> str:
        return f"{self.agreeing} of {self.voters} criteria {'says so' if self.agreeing == 1 else 'agree'}"


def count_votes(elbow: int | None, choices: list[int | None], top: int, shown: int) -> Vote:
    """The elbow breaks a tie, then the last of `choices`. None of them is above `top`."""
    votes = Counter(choice for choice in (elbow, *choices) if choice and choice > 1)
    # A curve that is still rising at the end of the range has not found anything there, unless the cost bends too.
    k = max(votes, key=lambda k: (k < top or k == elbow, votes[k], k == elbow, k == choices[-1], -k))
    return Vote(k, votes[k], len(choices) + 1, k == shown and k != elbow)


def conclude(
    vote: Vote | None,
    points: Floats,
    labellings: Sequence[Labels],
    bic_choice: int,
    weak_gap: bool,
    metric: Metric,
    progress: Progress,
) -> tuple[int, str]:
    """The suggested k and its sentence. There is no `vote` if the criteria saw no clusters."""
    links = borders(points, labellings[vote.k - 1]) if vote else []
    if not vote or not vote.unanimous:
        groups = islands(points, metric, progress)
        if 1 < (k := len(groups)) <= len(labellings):
            follows = _follows(groups, labellings[k - 1])
            overruled = not vote or k > vote.k or _only_slices(links[: vote.k - k], vote)
            if overruled and follows:
                return k, f"Suggested k = {k}: empty space parts the rows into {k} groups, whatever the criteria say."
            if (overruled or (vote and k == vote.k)) and not follows:
                return k, f"No clear k: the rows form {k} separate groups, but k-means cuts across them. See the iVAT."
    if not vote:
        return 1, "No clusters found: the rows group no better than random ones."
    valleys = count_valleys(links)
    if 1 < bic_choice == valleys + 1 < vote.k and mostly_cuts(links[: vote.k - bic_choice]):
        return bic_choice, f"Suggested k = {bic_choice}: BIC says so, and k = {vote.k} only slices those groups."
    if weak_gap and vote.k > 2 and mostly_cuts(links):
        if not valleys and not vote.unanimous:
            return 1, "No clusters found: the rows are spread unevenly, but do not thin out into groups."
        if not vote.firm:
            return 1, "No clear k: k-means only slices these rows. The iVAT may show shapes."
    if vote.still_rising:
        return vote.k, f"No clear k: the criteria keep improving up to k = {vote.k}, the end of the range."
    if mostly_cuts(links) and not valleys and not vote.firm:
        return vote.k, f"No clear k: no gap parts the rows. To divide them anyway, take k = {vote.k} ({vote.tally})."
    return vote.k, f"Suggested k = {vote.k}, {'but only' if 2 * vote.agreeing <= vote.voters else 'and'} {vote.tally}."


def _only_slices(links: list[Border], vote: Vote) -> bool:
    # With few rows no valley is certain, which is not enough to overrule a firm vote.
    return 2 * count_valleys(links) < len(links) and (not vote.firm or mostly_cuts(links))


def _follows(groups: list[Ints], labels: Labels) -> bool:
    """Whether each group lies in a cluster of its own."""
    counts = [np.bincount(labels[rows]) for rows in groups]
    whole = all(count.max() >= _WHOLE * count.sum() for count in counts)
    return whole and len({int(count.argmax()) for count in counts}) == len(groups)
