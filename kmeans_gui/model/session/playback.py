"""The half-steps of a run and the steps of the VAT walk, with the sentence that goes with each."""

from dataclasses import dataclass

from kmeans_gui.model.analysis.vat.matrix import Ordering
from kmeans_gui.model.arrays import Ints
from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.session.legend import Tags


@dataclass(frozen=True)
class Moment:
    """Half-step 0 is the start. After it, odd ones assign and even ones move."""

    position: int
    last: int

    @property
    def centroid_step(self) -> int:
        return self.position // 2

    @property
    def label_step(self) -> int:
        """Points keep their cluster while the centroids move."""
        return max(self.position - 1, 0) // 2

    @property
    def shown_step(self) -> int:
        """`label_step`, with the last one as -1, so that everything about the end shares one result."""
        return -1 if self.at_end else self.label_step

    @property
    def is_assign(self) -> bool:
        return self.position % 2 == 1

    @property
    def at_end(self) -> bool:
        return self.position == self.last


def moment_of(record: RunRecord, step: int | None) -> Moment:
    last = 2 * record.iterations + 1
    return Moment(last if step is None else min(max(step, 0), last), last)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _ending(record: RunRecord) -> str:
    after = f"after {counted(record.iterations, 'iteration')}"
    if record.stop == "epsilon":
        return f"Stopped {after}: the centroids moved no more than epsilon"
    if record.stop == "max_iter":
        return f"Stopped at the cap of {counted(record.iterations, 'iteration')}, before converging"
    return f"Converged {after}" if record.iterations else "Converged at once: the centroids were already in place"


def start_sentence(k: int) -> str:
    return f"Start: {counted(k, 'centroid')}, ready to play"


def sentence(record: RunRecord, moment: Moment, tags: Tags) -> str:
    step = moment.centroid_step
    if moment.position == 0:
        return start_sentence(record.k)
    if moment.at_end:
        return _ending(record)
    if moment.position == 1:
        return "Assign: every point joined its nearest centroid"
    if moment.is_assign:
        return f"Assign: {counted(int(record.changed[step]), 'point')} changed cluster"
    refilled = [str(tags[refill.cluster].number) for refill in record.refills if refill.step == step]
    if len(refilled) == 1:
        return f"Cluster {refilled[0]} was empty and moved to the farthest point"
    if refilled:
        return f"Clusters {', '.join(refilled)} were empty and moved to the farthest points"
    if record.polished and step == record.iterations:
        return "Polish: single points changed cluster where that lowered the cost"
    return f"Move: each centroid went to the {'mean' if record.metric == 'euclidean' else 'median'} of its points"


def walk_sentence(ordering: Ordering, rows: Ints, position: int) -> str:
    """`rows` gives each point's row in the table."""
    if position == 0:
        first, other = (rows[point] + 1 for point in ordering.farthest)
        return f"Rows {first} and {other} are farthest apart: start at {first}"
    row, parent = (rows[ordering.order[at]] + 1 for at in (position, ordering.parents[position]))
    return f"Row {row} is nearest: {ordering.joins[position]:.3g} from row {parent}"
