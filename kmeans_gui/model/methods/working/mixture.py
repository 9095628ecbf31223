"""The pseudocode and the arithmetic of a Gaussian mixture."""

import numpy as np

from kmeans_gui.model.basics import Floats
from kmeans_gui.model.methods.mixture.em import gaussians_at
from kmeans_gui.model.methods.mixture.gaussians import Gaussians, MixtureModel, diagonals
from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.methods.working.pseudocode import Line
from kmeans_gui.model.methods.working.table import (
    MOST_TERMS,
    Clusters,
    Field,
    Total,
    Working,
    Worksheet,
    numeral,
    start_working,
    written_mean,
    written_sum,
)
from kmeans_gui.model.words import counted

EM_LINES = (
    Line("choose k starting Gaussians", "w_j, μ_j and Σ_j for each j", 0, "start"),
    Line("repeat"),
    Line("expect: share each point among them", "r_j(x) ← w_j N(x; μ_j, Σ_j) / p(x)", 1, "assign"),
    Line("maximise: fit each one to its shares", "μ_j ← ∑ r_j(x) x / ∑ r_j(x)", 1, "move"),
    Line("until the likelihood stops rising", stage="end"),
)


def responsibilities(points: Floats, gaussians: Gaussians) -> tuple[Floats, Floats]:
    """The responsibilities, (rows, k), and the log of each point's density under the whole mixture, (rows,)."""
    logs = np.empty((len(points), len(gaussians.weights)))
    for index, (mean, whitener, log_peak) in enumerate(zip(*gaussians.factors, strict=True)):
        standard = (points - mean) * whitener.T if whitener.shape[1] == 1 else (points - mean) @ whitener.T
        logs[:, index] = log_peak - np.einsum("ij,ij->i", standard, standard) / 2
    densities = np.logaddexp.reduce(logs, axis=1)
    return np.exp(logs - densities[:, None]), densities


def _sample_notes(record: RunRecord) -> list[str]:
    learnt = record.parameters.get("sample_rows")
    return [] if learnt is None else [f"Totals are estimated from a sample of {counted(int(learnt[0]), 'row')}."]


def starting(sheet: Worksheet, clusters: Clusters, record: RunRecord) -> Working:
    first = gaussians_at(record, 0)
    return start_working(sheet, clusters, first.means, Field("Weight", first.weights, "share"))


def expecting(sheet: Worksheet, clusters: Clusters, record: RunRecord, step: int, cost_name: str) -> Working:
    """Each Gaussian's responsibility for each listed point at `step`, with the greatest marked."""
    points, gaussians = sheet.points[sheet.listed], gaussians_at(record, step)
    (shares, densities), labels = responsibilities(points, gaussians), MixtureModel(points, gaussians).labels()
    fields = sheet.point_fields(sheet.listed)
    for index, number in enumerate(clusters.numbers):
        heading, place, own = f"Responsibility of {number}", sheet.place(gaussians.means[index]), labels == index
        fields.append(Field(heading, shares[:, index], "share", "In", place, number, marked=own))
    fields.append(clusters.field(labels))
    if step:
        fields += clusters.changes(labels, MixtureModel(points, gaussians_at(record, step - 1)).labels())
    fields.append(Field("Negative log density", -densities, short="−ln p(x)"))
    cost, count = float(record.costs[step]), len(sheet.points)
    total = Total(cost_name, cost, f"{numeral(cost * count)} / {count:,}")
    notes = [*sheet.listing_notes, *_sample_notes(record)]
    return Working(
        "Expect",
        step + 1,
        "share (responsibility) in each Gaussian",
        fields,
        total,
        notes,
        is_last=step == record.iterations,
    )


def maximising(sheet: Worksheet, clusters: Clusters, record: RunRecord, step: int, cost_name: str) -> Working:
    """Each Gaussian of `step` from the responsibilities of the step before.

    The sums are those that the run made, read back from its weights and means: it may have learnt from a sample.
    """
    fitted, count = gaussians_at(record, step), len(sheet.points)
    own, dimensions, cut = sheet.centre_rows(record.k)
    ends = sheet.points if count <= MOST_TERMS else sheet.points[np.r_[:MOST_TERMS, -1]]  # all that a sum shows
    shares, _ = responsibilities(ends, gaussians_at(record, step - 1))

    def written_out(cluster: int, dimension: int, mass: float) -> str:
        terms = written_sum(len(ends), lambda at: f"{shares[at, cluster]:.2f}×{numeral(ends[at, dimension])}")
        return written_mean(terms, mass)

    masses, means = fitted.weights[own] * count, fitted.means[own, dimensions]
    fields = [
        clusters.field(own, by_group=True),
        Field("Weight", fitted.weights[own], "share", by_group=True),
        sheet.dimension_field(dimensions),
        Field("Written out", list(map(written_out, own, dimensions, masses)), "text", "Share × value", optional=True),
        Field("Weighted sum", means * masses, "value", short="Sum", sign="="),
        Field("Sum of responsibilities", masses, short="Shares", sign="/"),
        Field("Mean", means, "value", sign="=", is_result=True),
        *sheet.unscaled_fields(fitted.means, own, dimensions),
        Field("Variance", diagonals(fitted.covariances)[own, dimensions], "value"),
    ]
    total = Total(cost_name, float(record.costs[step]))
    notes = [*cut, *_sample_notes(record)]
    return Working("Maximise", step, "the weighted mean of each Gaussian", fields, total, notes, len(own) // record.k)
