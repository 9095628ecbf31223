"""How a run stands among the others."""

from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables.features import Setup
from kmeans_gui.model.words import counted, listed

SAME_COST = 1e-9


def lowest_cost(scene: Scene, results: Results, request: RunRequest) -> float | None:
    """The lowest found so far for this run's k under this run's setup, by any run or by the sweep."""
    rivals = [
        kept.request for kept in scene.runs if kept.request.k == request.k and kept.request.setup == request.setup
    ]
    records = [results.peek(rival) for rival in (*rivals, RunRequest(request.setup, "best", request.k))]
    if request.setup == scene.setup and (sweep_record := results.peek(scene.sweep)):
        records += sweep_record.records[request.k - 1 : request.k]
    return min((record.sse for record in records if record), default=None)


def excess_words(cost: float, lowest: float) -> str:
    if cost <= lowest * (1 + SAME_COST):
        return "best"
    if not lowest:
        return "worse"
    excess = cost / lowest - 1
    return "almost best" if excess < 0.0005 else f"+{excess:,.{1 if excess < 0.1 else 0}%}"


def settings_words(setup: Setup, current: Setup) -> str:
    """How `setup` differs from the current one."""
    columns = listed(setup.columns) if len(setup.columns) <= 3 else counted(len(setup.columns), "column")
    gaps = (setup.fill_missing, setup.codes_are_missing) != (current.fill_missing, current.codes_are_missing)
    differences = {
        "other rows": not setup.has_rows_of(current),
        columns: setup.columns != current.columns,
        f"scaling {setup.scaling}": setup.scaling != current.scaling,
        setup.metric.capitalize(): setup.metric != current.metric,
        "gaps handled otherwise": gaps,
    }
    return "; ".join(words for words, differs in differences.items() if differs)
