"""Finding the names that the user gave to clusters in other runs."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from kmeans_gui.model.analysis.profiles.agreement import cross_table
from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.session.legend import Tags
from kmeans_gui.model.session.requests.findings import labels_by
from kmeans_gui.model.session.requests.results import Request, Results, Work
from kmeans_gui.model.session.requests.runs import SAME_GROUP, LabelsRequest, RunRequest
from kmeans_gui.model.session.setup_edits import INSIDE, insides
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables import rowsets
from kmeans_gui.model.tables.filters import Condition, Exclusion

MOST_NAMED_RUNS = 8  # that are searched for names; each may cost a pass over the table


class NamesRequest(Request[Tags]):
    """`tags`, where each without a name takes that of much the same rows in the first of `named` that has one."""

    run: RunRequest
    tags: Tags
    named: tuple[tuple[RunRequest, Tags], ...]

    def compute(self, work: Work) -> Tags:
        names = [tag.name for tag in self.tags]
        for other, theirs in self.named:
            if all(names) or {tag.name for tag in theirs} <= {"", *names}:
                continue
            with suppress(KMeansError):  # a run that has no result has no names to give
                ours = work.get(LabelsRequest(self.run))
                overlap = cross_table(ours, labels_by(other, self.run, work), self.run.k, other.k)
                either = np.bincount(ours, minlength=self.run.k)[:, None] + overlap.sum(axis=0) - overlap
                for cluster, match in np.argwhere((overlap > 0) & (overlap >= SAME_GROUP * either)):
                    if not names[cluster] and theirs[match].name not in names:
                        names[cluster] = theirs[match].name
        return tuple(replace(tag, name=name) for tag, name in zip(self.tags, names, strict=True))


def names_request(scene: Scene, tags: Tags) -> NamesRequest | None:
    """For the current run, whose tags so far are `tags`. None if its tags are settled, or there are no names."""
    if scene.run is None or scene.run.tags:
        return None
    # A part of a segment is not that segment, however large a part it is.
    level = (kept for kept in reversed(scene.runs) if insides(kept.request.setup) == insides(scene.setup))
    named = tuple((kept.request, kept.tags) for kept in level if kept.name and kept.cluster_names)[:MOST_NAMED_RUNS]
    return NamesRequest(scene.run.request, tags, named) if named or any(tag.name for tag in tags) else None


def filter_words(scene: Scene, results: Results, chosen: Condition | Exclusion) -> str:
    """A filter as the window shows it. One that looks inside a cluster does not store that cluster's name."""
    if isinstance(chosen, Exclusion) and chosen in insides(scene.setup):
        outer = scene.setup.exclusions[: scene.setup.exclusions.index(chosen)]
        rows_outside = rowsets.size(chosen.rows)
        for kept in reversed(scene.runs):
            if kept.request.setup.exclusions == outer and (record := results.peek(kept.request)):
                rows = kept.request.setup.table.n_rows - rows_outside
                for tag, size in zip(kept.own_tags, record.sizes, strict=True):
                    if tag.name and size == rows and chosen.words == f"{INSIDE}{tag.number}":
                        return f"{chosen.words}: {tag.name}"
    return chosen.words
