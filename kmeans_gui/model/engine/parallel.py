"""The one thread pool. Work is cut into fixed pieces, so results do not depend on the number of cores."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from kmeans_gui.model.progress import Progress

Piece = TypeVar("Piece")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_pool = ThreadPoolExecutor(max(CORES - 1, 1), thread_name_prefix="kmeans")


def spread(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> list[Result]:
    """`[work(piece) for piece in pieces]` on all cores.

    The caller works too and never waits for a helper that has not begun, so calls can nest, and a
    quick call is not held up behind another thread's long one.
    """
    if len(pieces) < 2 or CORES < 2:
        return [work(piece) for piece in pieces]
    results: dict[int, Result] = {}
    waiting = iter(range(len(pieces)))
    failed = threading.Event()

    def drain() -> None:
        try:
            for index in waiting:
                if failed.is_set():
                    return
                results[index] = work(pieces[index])
        except BaseException:
            failed.set()
            raise

    helpers = [_pool.submit(drain) for _ in range(min(CORES, len(pieces)) - 1)]
    try:
        drain()
    finally:
        errors = [helper.exception() for helper in helpers if not helper.cancel()]
    for error in errors:
        if error is not None:
            raise error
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
