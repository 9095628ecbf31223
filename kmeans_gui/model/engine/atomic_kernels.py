"""Counters that kernels on several threads share."""

from typing import Any

from numba import types

from kmeans_gui.model.engine.vector_kernels import instruction


@instruction(types.int64, types.Array, types.Integer)
def read(builder: Any, counters: Any, index: Any) -> Any:
    return builder.load_atomic(builder.gep(counters, [index]), "seq_cst", 8)


@instruction(types.int64, types.Array, types.Integer)
def count_up(builder: Any, counters: Any, index: Any) -> Any:
    """Adds one, and gives the count before."""
    return builder.atomic_rmw("add", builder.gep(counters, [index]), index.type(1), "seq_cst")


@instruction(types.boolean, types.Array, types.Integer, types.Integer)
def claim(builder: Any, counters: Any, index: Any, count: Any) -> Any:
    """Adds one if the counter stands at `count`. True for just one of the threads that try."""
    outcome = builder.cmpxchg(builder.gep(counters, [index]), count, builder.add(count, count.type(1)), "seq_cst")
    return builder.extract_value(outcome, 1)
