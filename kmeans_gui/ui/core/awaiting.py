"""Commands that need a result which may not be there yet."""

from collections.abc import Callable
from typing import Any

from kmeans_gui.model.session.requests.results import Request, Value
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch


class Awaiting:
    """Goes on once the result is here, unless the user has made another edit by then."""

    def __init__(self, store: Store, say: Callable[[str], None]) -> None:
        self._store, self._say = store, say
        self._watch: Watch[Any] = store.watch(self._check)
        self._then: Callable[[Any], object] = lambda value: None
        store.interrupted.connect(self._drop)

    def when(self, request: Request[Value], waiting: str, then: Callable[[Value], object]) -> None:
        self._then = then
        if self._watch.want(request) is None:
            self._say(waiting)
        self._check()

    def _drop(self) -> None:
        if self._watch.request is not None:
            self._watch.want(None)
            self._say("")

    def _check(self) -> None:
        value, error = self._watch.value, self._watch.error
        if value is not None or error:
            self._drop()
            self._store.refuse(error) if error else self._then(value)
