"""Results, cached by the request that asked for them."""

from __future__ import annotations

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar, dataclass_transform

from kmeans_gui.model.basics import Progress, silent

Value = TypeVar("Value")


@dataclass_transform(frozen_default=True)
class Request(Generic[Value]):
    """A description of some work. Each subclass is a frozen dataclass, and equal requests have equal results."""

    keep: ClassVar[int] = 2  # how many results of this kind stay cached, besides the pinned ones

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)
        of_fields = cls.__hash__

        def remembered(self: Request[Any]) -> int:
            """Requests hold requests, and one frame looks up dozens of them."""
            if "_hash" not in self.__dict__:
                self.__dict__["_hash"] = of_fields(self)
            return int(self.__dict__["_hash"])

        cls.__hash__ = remembered  # type: ignore[method-assign, assignment]

    def compute(self, work: Work) -> Value:
        raise NotImplementedError


@dataclass
class Work:
    """What a computing request may use: other results, and ways to report."""

    results: Results
    progress: Progress = silent
    publish: Callable[[Any], None] = field(default=lambda partial: None)

    def get(self, request: Request[Value]) -> Value:
        return self.results.get(request, self.progress)


@dataclass
class _Underway:
    finished: threading.Event = field(default_factory=threading.Event)
    done: float = 0.0


class Results:
    """Safe to share between threads. Two threads that want one result compute it once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._values: dict[type, OrderedDict[Request[Any], Any]] = defaultdict(OrderedDict)
        self._underway: dict[Request[Any], _Underway] = {}
        self._pinned: set[Request[Any]] = set()

    def peek(self, request: Request[Value]) -> Value | None:
        with self._lock:
            values = self._values[type(request)]
            value: Value | None = values.get(request)
            if value is not None:
                values.move_to_end(request)
            return value

    def put(self, request: Request[Value], value: Value) -> None:
        with self._lock:
            values = self._values[type(request)]
            values[request] = value
            if len(values) > request.keep:
                loose = [key for key in values if key not in self._pinned]
                for key in loose[: max(len(loose) - request.keep, 0)]:
                    del values[key]

    def pin(self, requests: Iterable[Request[Any]]) -> None:
        """Keep these results, however many others come."""
        self._pinned = set(requests)

    def get(
        self, request: Request[Value], progress: Progress = silent, publish: Callable[[Any], None] | None = None
    ) -> Value:
        mine = _Underway()
        while (value := self.peek(request)) is None:
            with self._lock:
                underway = self._underway.setdefault(request, mine)
            if underway is mine:
                return self._compute(request, mine, progress, publish)
            while not underway.finished.wait(0.05):
                progress(underway.done)
        return value

    def _compute(
        self, request: Request[Value], underway: _Underway, progress: Progress, publish: Callable[[Any], None] | None
    ) -> Value:
        def report(done: float) -> None:
            underway.done = done
            progress(done)

        try:
            value = request.compute(Work(self, report, publish) if publish else Work(self, report))
            self.put(request, value)
            return value
        finally:
            with self._lock:
                del self._underway[request]
            underway.finished.set()
