"""The sentence for each place of the playhead."""

from collections.abc import Sequence

from kmeans_gui.model.basics import Ints
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.methods.run import Moment, moment_of
from kmeans_gui.model.methods.seeding import PICKED_IN_TURN, Pick
from kmeans_gui.model.session.export.tables import tags_of
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import MovedCostRequest, PicksRequest, RunRequest
from kmeans_gui.model.session.state import Display, KeptRun
from kmeans_gui.model.tables.names import point_name


def chance_text(chance: float) -> str:
    """As "31%" or "0.42%", and never as none or all unless it is."""
    if 0 < chance < 1e-6:
        return "<0.0001%"
    if 0.995 <= chance < 1:
        return ">99%"
    return f"{chance:.0%}" if chance >= 0.0995 else f"{100 * chance:.2g}%"


def is_picking(run: RunRequest, moment: Moment) -> bool:
    """Whether `moment` tells of a pick. The whole start is the last of them."""
    return moment.position == 0 and run.origin in PICKED_IN_TURN


def subject_at(run: RunRequest, moment: Moment) -> str:
    """The heading before the sentence, such as "Iteration 2". The end has none."""
    if moment.position == 0:
        return "Start" if is_picking(run, moment) else run.method.title
    return "" if moment.at_end else f"Iteration {(moment.position + 1) // 2}"


def cost_name_at(run: RunRequest, moment: Moment) -> str:
    """Picks go by the cost of k-means, whichever method follows them."""
    return (method_for(run.setup.metric) if is_picking(run, moment) else run.method).cost_name


def pick_sentence(run: RunRequest, picks: Sequence[Pick], rows: Ints, row_labels: str | None) -> str:
    """On the last of `picks`, which are those made so far. `rows` are the table's row for each point."""
    name, count = point_name(run.setup.table, row_labels, int(rows[picks[-1].point])), len(picks)
    distance = "squared distance" if run.setup.metric == "euclidean" else "distance"
    if count > 1:
        how = "the farthest point" if run.origin == "farthest" else f"whose chance was {chance_text(picks[-1].chance)}"
    elif run.k == 1:
        how = "at random"
    elif run.origin == "farthest":
        how = "at random. Next is the point farthest from its nearest centroid"
    else:
        how = f"at random. From now on, chances go by {distance} to the nearest centroid"
    return f"Pick {count} of {run.k}: {name}, {how}" + ". Ready to play" * (count == run.k)


def narrate(run: KeptRun, display: Display, work: Work, step: int | None, picks: int | None = None) -> str:
    """What the transport says at a `View.step` and a `View.picks`."""
    request, record = run.request, work.get(run.request)
    if is_picking(request, moment_of(record, step)):
        made = work.get(PicksRequest(request))[: request.picks_at(step, picks)]
        return pick_sentence(request, made, work.get(FeaturesRequest(request.setup)).rows, display.row_labels)
    return request.method.describe(record, moment_of(record, step), [tag.number for tag in tags_of(run, work)])


def cost_at(run: RunRequest, work: Work, step: int | None, picks: int | None = None) -> float:
    """The cost that the transport reads there."""
    moment = moment_of(record := work.get(run), step)
    if is_picking(run, moment):
        return work.get(PicksRequest(run))[: run.picks_at(step, picks)][-1].total
    if moment.position and not moment.is_assign:
        return work.get(MovedCostRequest(run, moment.centroid_step))
    return float(record.costs[moment.centroid_step])
