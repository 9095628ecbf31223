"""The sentence for each place of the playhead."""

from collections.abc import Sequence

from kmeans_gui.model.basics import Ints
from kmeans_gui.model.methods.run import moment_of
from kmeans_gui.model.methods.seeding import PICKED_IN_TURN, Pick
from kmeans_gui.model.session.export.tables import tags_of
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import PicksRequest, RunRequest
from kmeans_gui.model.session.state import Display, KeptRun
from kmeans_gui.model.tables.names import point_name


def chance_text(chance: float) -> str:
    """As "31%" or "0.42%", and never as none or all unless it is."""
    if 0 < chance < 1e-6:
        return "<0.0001%"
    if 0.995 <= chance < 1:
        return ">99%"
    return f"{chance:.0%}" if chance >= 0.0995 else f"{100 * chance:.2g}%"


def pick_sentence(run: RunRequest, picks: Sequence[Pick], rows: Ints, row_labels: str | None) -> str:
    """On the last of `picks`, which are those made so far. `rows` are the table's row for each point."""
    name, count = point_name(run.setup.table, row_labels, int(rows[picks[-1].point])), len(picks)
    distance = "squared distance" if run.setup.metric == "euclidean" else "distance"
    if count == 1:
        how = "at random"
    elif run.origin == "farthest":
        how = "the farthest point"
    else:
        how = f"whose chance was {chance_text(picks[-1].chance)}"
    if count == run.k:
        following = "Ready to play"
    elif run.origin == "farthest":
        following = "Next is the point farthest from its nearest centroid"
    else:
        following = f"The next is drawn by {distance} to the nearest centroid"
    return f"Pick {count} of {run.k}: {name}, {how}. {following}"


def narrate(run: KeptRun, display: Display, work: Work, step: int | None, picks: int | None = None) -> str:
    """What the transport says at a `View.step` and a `View.picks`."""
    request, record = run.request, work.get(run.request)
    if step == 0 and request.origin in PICKED_IN_TURN:
        made = work.get(PicksRequest(request))[: request.picks_at(step, picks)]
        return pick_sentence(request, made, work.get(FeaturesRequest(request.setup)).rows, display.row_labels)
    return request.method.describe(record, moment_of(record, step), [tag.number for tag in tags_of(run, work)])
