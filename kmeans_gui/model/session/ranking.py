"""How a run stands among the others."""

from kmeans_gui.model.methods.catalogue import method_of
from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables.features import Setup
from kmeans_gui.model.words import counted, listed

SAME_COST = 1e-9


def lowest_cost(scene: Scene, results: Results, request: RunRequest) -> float | None:
    """The lowest found so far by this run's method for its k and setup, by any run or by the sweep."""
    best = RunRequest(request.setup, "best", request.k, method_name=request.method_name)
    rivals = [kept.request for kept in scene.runs if _contest(kept.request) == _contest(request)]
    records = [results.peek(rival) for rival in (*rivals, best)]
    if request.setup == scene.setup and (sweep_record := results.peek(scene.sweep)):
        records += [one for one in sweep_record.records if (one.k, one.method) == (request.k, request.method_name)]
    return min((record.cost for record in records if record), default=None)


def _contest(request: RunRequest) -> tuple[object, ...]:
    return request.setup, request.k, request.method_name


def excess_words(record: RunRecord, lowest: float) -> str:
    """Nothing for a method without starts, which does not seek the lowest cost."""
    method = method_of(record)
    excess = method.excess(record.cost, lowest)
    if not method.takes_start or excess <= SAME_COST:
        return "best" * method.takes_start
    if excess > 1000:
        return "far worse"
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
        "other transforms": setup.treatments != current.treatments,
        "other filters": (setup.conditions, setup.exclusions) != (current.conditions, current.exclusions),
        "gaps handled otherwise": gaps,
    }
    return "; ".join(words for words, differs in differences.items() if differs)
