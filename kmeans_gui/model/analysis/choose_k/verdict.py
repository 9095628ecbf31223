"""The verdict on a table as data, and the one function that puts it into words."""

from dataclasses import dataclass
from typing import Literal

from kmeans_gui.model.methods.run import MethodName
from kmeans_gui.model.words import counted

Status = Literal[
    "clusters",  # natural groups that k-means finds
    "shapes",  # natural groups that k-means cuts across
    "continuum",  # no natural groups, but the columns go together
    "none",  # no groups, and the columns are unrelated
    "too_few_rows",  # nothing can be tested
]
CaveatKind = Literal[
    "strays",  # so many far rows were left out of the tests
    "stray_clusters",  # so many of the suggested clusters hold only those rows
    "small_segments",  # so many of the suggested segments are too small to act on
    "short_range",  # the answer may lie beyond the range, which ended at this k
]


@dataclass(frozen=True)
class Criterion:
    """A score for each of `ks`, and the k that it votes for."""

    name: str
    ks: tuple[int, ...]
    values: tuple[float, ...]
    choice: int | None
    sample_size: int | None = None  # set when a sample of the rows was used
    higher_is_better: bool = True


@dataclass(frozen=True)
class Caveat:
    kind: CaveatKind
    count: int


@dataclass(frozen=True)
class Verdict:
    """What to run: `method` with `suggested_k` clusters. The method is k-means unless the status is "shapes"."""

    status: Status
    suggested_k: int
    method: MethodName = "kmeans"
    elbow: int | None = None  # it votes along with `criteria`; its curve is the cost itself
    criteria: tuple[Criterion, ...] = ()
    explained: float | None = None  # 0..1: the share of the cost at k = 1 that k-means removes at `suggested_k`
    caveats: tuple[Caveat, ...] = ()
    stored_sentence: str = ""  # sessions of format 1 hold the words and not what they were made from

    @property
    def votes(self) -> tuple[int | None, ...]:
        """The k that the elbow and each criterion chose."""
        return self.elbow, *(criterion.choice for criterion in self.criteria)

    @property
    def groups(self) -> int:
        """`suggested_k` without the clusters that hold only stray rows."""
        return self.suggested_k - sum(caveat.count for caveat in self.caveats if caveat.kind == "stray_clusters")

    @property
    def sentence(self) -> str:
        return self.stored_sentence or in_words(self)


def in_words(verdict: Verdict) -> str:
    """The finding, the one k to take, and the caveats."""
    k, groups, votes = verdict.suggested_k, verdict.groups, verdict.votes
    match verdict.status:
        case "clusters":
            agreeing = votes.count(groups)
            support = f"{agreeing} of {len(votes)} criteria agree" if agreeing > 1 else "the rows thin out between them"
            finding = f"{groups} groups, and {support}. Take k = {k}."
        case "shapes":
            method = "a Gaussian mixture" if verdict.method == "mixture" else verdict.method
            finding = f"{groups} groups, but k-means cuts across them. Take {method} with k = {k}."
        case "continuum":
            finding = f"No natural groups. As segments, k = {k} explains {verdict.explained or 0:.0%} of the variation."
        case "none":
            finding = "No clusters found: the rows form no groups, and no columns go together."
        case "too_few_rows" if Caveat("short_range", 1) in verdict.caveats:
            return "Only k = 1 was tried, so nothing can be tested."
        case "too_few_rows":
            elbow = f"The elbow is at k = {k}." if k > 1 else "There is no elbow."
            finding = f"Too few different rows to test for groups. {elbow}"
    notes = []
    for caveat in verdict.caveats:
        match caveat.kind:
            case "strays":
                notes.append(f"The tests leave out {counted(caveat.count, 'stray row')}.")
            case "stray_clusters":
                notes.append(f"Strays take {counted(caveat.count, 'cluster')}.")
            case "small_segments":
                notes.append(f"Extreme rows take {counted(caveat.count, 'tiny segment')}.")
            case "short_range":
                notes.append(f"There may be more: the range ends at {caveat.count}.")
    return " ".join([finding, *notes])
