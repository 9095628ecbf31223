"""The verdict on k: whether there are clusters at all, then a vote on how many."""

from collections.abc import Sequence

import numpy as np

from kmeans_gui.model.analysis.choose_k.conclusion import conclude, count_votes
from kmeans_gui.model.analysis.choose_k.criteria import bends, bic, calinski_harabasz
from kmeans_gui.model.analysis.choose_k.gap import gaps, log_costs
from kmeans_gui.model.analysis.choose_k.scales import spread_out, stand_apart
from kmeans_gui.model.analysis.choose_k.valleys import borders, count_valleys
from kmeans_gui.model.analysis.choose_k.verdict import Criterion, Status, Verdict
from kmeans_gui.model.analysis.profiles.silhouette import sample_size, silhouette_values
from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.methods.run import Run
from kmeans_gui.model.progress import Progress, part

LEAST_BEND = 1.4
# There are clusters if the gap is strong at some k, or weak there but borne out by BIC, the more so with no elbow.
STRONG_GAP, WEAK_GAP, CLEAR_BIC = 0.25, 0.03, 20.0
MOST_STACKS = 10


def most_clusters(points: Floats, limit: int) -> int:
    """The largest k up to `limit` that may be chosen. Every criterion runs away as k nears the distinct rows."""
    return min(max((count_distinct(points, 3 * limit) + 2) // 3, 2), limit)


def judge(points: Floats, runs: Sequence[Run], shown: int, seed: int, progress: Progress) -> Verdict:
    """The verdict on the best fits for k = 1..`shown`. Any later `runs` only tell whether the curve bends there."""
    if shown < 2:
        reason = "only k = 1 was tried" if count_distinct(points, 2) > 1 else "all the rows are the same"
        return Verdict("too_few_rows", 1, stored_sentence=f"No clusters found: {reason}.")
    metric, top = runs[0].metric, most_clusters(points, shown)
    costs, runs = np.array([run.sse for run in runs]), runs[:shown]
    rows = sample_rows(len(points), sample_size(points.shape[1]), np.random.default_rng(seed))
    sample, labellings = points[rows], [run.assignment[rows] for run in runs]
    size = len(rows) if len(rows) < len(points) else None

    gap = gaps(points, runs, seed, part(progress, 0, 0.6))
    smooth = spread_out(sample, np.random.default_rng([seed, 3]))
    information = bic(smooth, labellings, part(progress, 0.6, 0.7))
    silhouette = silhouette_values(sample, labellings[1:], metric, part(progress, 0.7, 0.9)).mean(axis=0)
    sharpness = bends(log_costs(costs, metric))[:top]
    elbow = int(sharpness.argmax()) + 1 if sharpness.max() >= LEAST_BEND else None
    chance = 2.5 * len(rows) ** 0.5  # by which BIC falls when uniform rows are cut at a lucky place
    borne_out = information < -max(CLEAR_BIC, chance if elbow else len(rows) / 2)
    needed = np.where(borne_out, WEAK_GAP, STRONG_GAP)
    likeliest = int(information[:top].argmin())
    parted = information[likeliest] < -max(CLEAR_BIC, chance) and (
        2 * count_valleys(borders(smooth, labellings[likeliest])) >= likeliest
    )
    clustered = parted or bool((gap.strengths > needed)[1:top].any())
    gap_choice = gap.choice(top) if clustered else 1

    criteria = [_criterion("Silhouette", np.append(np.nan, silhouette), top, size)]
    if metric == "euclidean":  # these two rest on sums of squares
        criteria.append(_criterion("Calinski-Harabasz", calinski_harabasz(costs[:shown], len(points)), top, None))
        criteria.append(_criterion("BIC", information, top, size, higher_is_better=False))
    ks = tuple(range(1, shown + 1))
    criteria.append(Criterion("Gap statistic", ks, tuple(gap.rises.tolist()), gap_choice, gap.sample_size))

    if stacks := _stacks(points, runs):
        return Verdict("clusters", stacks, "kmeans", stacks, tuple(criteria), 1.0)
    vote = count_votes(elbow, [one.choice for one in criteria], top, shown) if clustered else None
    weak = bool((gap.strengths[1:top] <= STRONG_GAP).all())
    k, sentence = conclude(vote, smooth, labellings[:top], likeliest + 1, weak, metric, part(progress, 0.9, 1))
    status: Status = "clusters" if k > 1 else "none"
    elbow, explained = elbow if vote and k > 1 else None, float(1 - costs[k - 1] / costs[0])
    return Verdict(status, k, "kmeans", elbow, tuple(criteria), explained, stored_sentence=sentence)


def _criterion(name: str, values: Floats, top: int, size: int | None, *, higher_is_better: bool = True) -> Criterion:
    scores = {k: value for k, value in enumerate(values.tolist(), 1) if np.isfinite(value)}
    best = max if higher_is_better else min
    choice = best((k for k in scores if k <= top), key=scores.__getitem__, default=None)
    return Criterion(name, tuple(scores), tuple(scores.values()), choice, size, higher_is_better)


def _stacks(points: Floats, runs: Sequence[Run]) -> int | None:
    """The number of distinct rows, if they are a few separate points repeated over and over."""
    k = count_distinct(points, MOST_STACKS + 1)
    if k > min(MOST_STACKS, len(runs), len(points) // 3):
        return None
    return k if stand_apart(points[np.unique(runs[k - 1].assignment, return_index=True)[1]]) else None
