"""The one thread pool. Work is cut into fixed pieces, so results do not depend on the number of cores."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from queue import SimpleQueue
from typing import TypeVar

from kmeans_gui.model.basics import Progress

Piece = TypeVar("Piece")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _jobs() -> SimpleQueue[Callable[[], None]]:
    """Starts the helpers and gives their queue. An executor's futures cost too much for a step of Lloyd's."""
    jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def serve() -> None:
        while True:
            jobs.get()()

    for _ in range(max(CORES - 1, 1)):
        threading.Thread(target=serve, name="kmeans", daemon=True).start()
    return jobs


def spread(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> list[Result]:
    """`[work(piece) for piece in pieces]` on all cores.

    The caller works too and never waits for a helper that has not begun, so calls can nest, and a
    quick call is not held up behind another thread's long one.
    """
    if len(pieces) < 2 or CORES < 2:
        return [work(piece) for piece in pieces]
    results: dict[int, Result] = {}
    errors: list[BaseException] = []
    waiting = iter(range(len(pieces)))

    def drain(turn: "threading.Lock") -> None:
        if not turn.acquire(blocking=False):
            return
        try:
            while not errors and (index := next(waiting, None)) is not None:
                results[index] = work(pieces[index])
        except BaseException as error:
            errors.append(error)
        finally:
            turn.release()

    turns = [threading.Lock() for _ in range(min(CORES, len(pieces)))]
    for turn in turns[1:]:
        _jobs().put(partial(drain, turn))
    drain(turns[0])
    for turn in turns[1:]:
        turn.acquire()  # waits for a helper that is at work, and shuts out one that has not begun
    if errors:
        raise errors[0]
    return [results[index] for index in range(len(pieces))]


def spread_reporting(work: Callable[[Piece], Result], pieces: Sequence[Piece], progress: Progress) -> list[Result]:
    """`spread`, with `progress` called on the caller's own thread before each piece that it takes."""
    caller = threading.get_ident()

    def reported(index: int) -> Result:
        if threading.get_ident() == caller:
            progress(index / len(pieces))
        return work(pieces[index])

    return spread(reported, range(len(pieces)))


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """`0..count` cut into (begin, end) pieces of `size`."""
    return [(begin, min(begin + size, count)) for begin in range(0, count, size)]
