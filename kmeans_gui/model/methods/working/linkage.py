"""The pseudocode and the arithmetic of linkage."""

from dataclasses import replace

import numpy as np

from kmeans_gui.model.geometry.points import cost_power
from kmeans_gui.model.methods.linkage.links import links_of
from kmeans_gui.model.methods.run import Moment, RunRecord
from kmeans_gui.model.methods.working.pseudocode import Line, stage_of
from kmeans_gui.model.methods.working.table import Clusters, Field, Total, Working, Worksheet, numeral
from kmeans_gui.model.words import counted

GENIE_LINES = (
    Line("make each point a group of its own", stage="start"),
    Line("repeat"),
    Line("if the groups' sizes are too uneven", "Gini index > threshold", 1, "forced"),
    Line("link a smallest group by its shortest edge", "", 2, "forced"),
    Line("else link the two nearest groups", "", 1, "move"),
    Line("join what is linked to a main group to its cluster", "", 1, "assign"),
    Line("until k groups are left", stage="end"),
)


def linkage_stage(record: RunRecord | None, moment: Moment | None) -> str | None:
    """A step of many links takes the branch that most of them took."""
    if record and moment and stage_of(moment) == "move":
        links, step = links_of(record), moment.centroid_step
        if 2 * links.forced[step] > links.groups[step - 1] - links.groups[step]:
            return "forced"
    return stage_of(moment)


def starting(sheet: Worksheet, record: RunRecord) -> Working:
    total = Total("Groups", int(links_of(record).groups[0]))
    notes = sheet.listing_notes + _sample_notes(record)
    return Working("Start", None, "each point is a group", sheet.point_fields(sheet.listed), total, notes)


def linking(sheet: Worksheet, record: RunRecord, step: int, cost_name: str) -> Working:
    """The links made in the move to `step`, shortest first."""
    links, power = links_of(record), cost_power(record.metric)
    made = np.flatnonzero(links.linked == step)
    ones, others = links.fitted[made], links.parents[made].astype(np.int64)
    lengths = np.linalg.norm(sheet.points[ones] - sheet.points[others], power, axis=1)
    shown = np.argsort(lengths, kind="stable")[: sheet.most_rows]
    fields = [
        *sheet.point_fields(ones[shown]),
        sheet.names("Linked to", others[shown]),
        Field("Length", lengths[shown], marked=np.ones(len(shown), bool)),
    ]
    notes = [f"{counted(int(links.groups[step]), 'group')} left.", *sheet.cut_notes(len(made), "links", "shortest")]
    if links.forced[step]:
        rule = f"The Gini index was over {links.threshold[0]:g}"
        notes.append(f"{rule}, so {counted(int(links.forced[step]), 'link')} passed over a shorter edge.")
    total = Total(cost_name, float(record.costs[step]), f"{numeral(record.costs[step - 1])} + {numeral(lengths.sum())}")
    return Working("Link", step, "the edges that merge groups", fields, total, notes + _sample_notes(record))


def joining(sheet: Worksheet, clusters: Clusters, record: RunRecord, step: int) -> Working:
    """Each listed point's cluster, if it has joined one by `step`. Those that join now are marked."""
    links = links_of(record)
    joined, own = links.joined[sheet.listed], clusters.field(links.labels[sheet.listed])
    states = ["waits" if at > step else "joins" if at == step else "joined" for at in joined]
    fields = [
        *sheet.point_fields(sheet.listed),
        replace(own, cells=np.where(joined <= step, own.cells, np.nan)),
        Field("State", states, "text", marked=joined == step),
    ]
    total = Total("Points waiting", int(np.count_nonzero(links.joined > step)))
    return Working(
        "Join",
        step + 1,
        "the points linked to a main group",
        fields,
        total,
        sheet.listing_notes + _sample_notes(record),
        is_last=step == record.iterations,
    )


def _sample_notes(record: RunRecord) -> list[str]:
    count = len(links_of(record).sample)
    return [f"Links are made in a sample of {counted(count, 'point')}; the others follow their nearest."] * bool(count)
