"""From the best k-means fits to a verdict: natural groups if a test finds them, or else segments, or else nothing."""

from collections.abc import Sequence
from dataclasses import replace

from kmeans_gui.model.analysis.choose_k.criteria import criteria, find_elbow
from kmeans_gui.model.analysis.choose_k.discrete import REPEATS
from kmeans_gui.model.analysis.choose_k.groups import count_natural_groups
from kmeans_gui.model.analysis.choose_k.probe import LEAST_ROWS, Probe
from kmeans_gui.model.analysis.choose_k.segments import columns_go_together, count_small, useful_segments
from kmeans_gui.model.analysis.choose_k.verdict import Caveat, Verdict
from kmeans_gui.model.basics import Floats, Progress
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.methods.run import Run


def decide(points: Floats, runs: Sequence[Run], shown: int, most: int, probe: Probe, progress: Progress) -> Verdict:
    """The verdict on `points` before the method is chosen: natural groups of any shape have the status "clusters".

    `runs` are the best fits for k = 1, 2, ... Those after `shown` only tell whether the cost bends there.
    Other methods are tried up to k = `most`.
    """
    distinct = count_distinct(points, REPEATS * (shown + 1))
    if shown < 2:
        return Verdict("too_few_rows", 1, caveats=(Caveat("short_range", 1),) if distinct > 1 else ())
    # Every criterion runs away as k nears the distinct rows, unless those are few and repeated.
    repeated = distinct <= min(shown, len(points) // REPEATS)
    top = distinct if repeated else min(max(-(-distinct // REPEATS), 2), shown)
    elbow, runs = find_elbow(runs, top), runs[:shown]
    verdict = Verdict("none", 1, elbow=elbow, criteria=criteria(points, runs, probe, top, progress))
    if len(points) < LEAST_ROWS or distinct <= REPEATS:
        return replace(verdict, status="too_few_rows", suggested_k=elbow or 1)

    k = count_natural_groups(verdict, runs, probe, most)
    if k > 1:
        caveats = (Caveat("short_range", k),) if k == most != elbow else ()
        return replace(verdict, status="clusters", suggested_k=k, caveats=caveats)
    if columns_go_together(probe.points):
        k = useful_segments(runs)
        caveats = (Caveat("small_segments", small),) if (small := count_small(runs[k - 1])) else ()
        return replace(verdict, status="continuum", suggested_k=k, caveats=caveats)
    return replace(verdict, elbow=None)
