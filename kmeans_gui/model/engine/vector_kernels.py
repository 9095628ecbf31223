"""`Lanes`: a row of float64 that kernels hold in vector registers, and what they can do with it.

LLVM does not find these loops by itself, and compiles them sooner when it need not look. Lanes take + - * /.
Arrays are addressed by their flat offset, unchecked.

Instructions are registered through `numba.extending`, with `type_callable` and `lower_builtin`. These emit the code in
place, where `intrinsic` and `overload` would make a function of each.
"""

import operator
from collections.abc import Callable
from functools import reduce
from inspect import Parameter, Signature
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from kmeans_gui.model.basics import Floats
from kmeans_gui.model.engine.compiled import VECTOR_WIDTH

WIDTH = VECTOR_WIDTH

Lanes = Any
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_INT = ir.IntType(32)
_NAME = f"v{WIDTH}f64"


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _register(function: Any, build: Callable[..., Any], result: Any, *kinds: Any) -> None:
    def typer(*given: Any) -> Any:
        if not all(map(isinstance, given, kinds)):
            return None
        return result if isinstance(result, types.Type) else result(*given)

    # numba binds arguments by the typer's signature, which must name each of them.
    names = [Parameter(f"value_{place}", Parameter.POSITIONAL_OR_KEYWORD) for place in range(len(kinds))]
    typer.__signature__ = Signature(names)  # type: ignore[attr-defined]
    type_callable(function)(lambda context: typer)

    @lower_builtin(function, *kinds)
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def unpacked(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            return context.cast(builder, value, kind, types.int64) if isinstance(kind, types.Integer) else value

        built = build(builder, *map(unpacked, signature.args, values))
        return context.get_dummy_value() if result == types.none else built


def instruction(result: Any, *kinds: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Makes a function that emits LLVM code callable from kernels. Arrays reach it as pointers."""

    def decorate(build: Callable[..., Any]) -> Callable[..., Any]:
        _register(build, build, result, *kinds)
        return build

    return decorate


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(builder.module.declare_intrinsic(f"llvm.{name}", fnty=kind), values)


def _repeated(builder: Any, value: Any, width: int = WIDTH) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, width)(ir.Undefined), value, _INT(0))
    return builder.shuffle_vector(one, one, ir.VectorType(_INT, width)(None))


def _address(builder: Any, array: Any, offset: Any, kind: Any = _VECTOR) -> Any:
    return builder.bitcast(builder.gep(array, [offset]), kind.as_pointer())


def _first(builder: Any, count: Any, width: int = WIDTH) -> Any:
    places = ir.VectorType(_INT, width)(list(range(width)))
    return builder.icmp_signed("<", places, _repeated(builder, builder.trunc(count, _INT), width))


def _folded(builder: Any, lanes: Any, combine: Callable[[Any, Any], Any]) -> Any:
    while (half := lanes.type.count // 2) > 0:
        picks = (ir.VectorType(_INT, half)(list(range(begin, begin + half))) for begin in (0, half))
        lanes = combine(*(builder.shuffle_vector(lanes, lanes, pick) for pick in picks))
    return builder.extract_element(lanes, _INT(0))


for _operator, _build in (
    (operator.add, ir.IRBuilder.fadd),
    (operator.sub, ir.IRBuilder.fsub),
    (operator.mul, ir.IRBuilder.fmul),
    (operator.truediv, ir.IRBuilder.fdiv),
):
    _register(_operator, _build, _LANES, _LanesType, _LanesType)


@instruction(_LANES, types.Number)
def splat(builder: Any, value: Any) -> Any:
    """One number in every lane."""
    return _repeated(builder, builder.sitofp(value, ir.DoubleType()) if isinstance(value.type, ir.IntType) else value)


@instruction(_LANES, types.Array, types.Integer)
def splat_cell(builder: Any, array: Any, offset: Any) -> Any:
    return _repeated(builder, builder.load(builder.gep(array, [offset])))


@instruction(_LANES, types.Array, types.Integer)
def load(builder: Any, array: Any, offset: Any) -> Any:
    return builder.load(_address(builder, array, offset), align=8)


@instruction(_LANES, types.Array, types.Integer, types.Integer)
def load_some(builder: Any, array: Any, offset: Any, count: Any) -> Any:
    """At most `count` cells, then zeros."""
    address, mask = _address(builder, array, offset), _first(builder, count)
    return _call(builder, f"masked.load.{_NAME}.p0", _VECTOR, address, _INT(8), mask, _VECTOR(None))


@instruction(_LANES, types.Array, types.Integer)
def load_bytes(builder: Any, array: Any, offset: Any) -> Any:
    """`load` from an array of uint8."""
    address = _address(builder, array, offset, ir.VectorType(ir.IntType(8), WIDTH))
    return builder.uitofp(builder.load(address, align=1), _VECTOR)


@instruction(_LANES, types.Array, types.Integer, types.Array, types.Integer)
def gather(builder: Any, array: Any, offset: Any, starts: Any, first: Any) -> Any:
    """The cell at `offset + starts[first + lane]` in each lane."""
    array, starts = builder.gep(array, [offset]), builder.gep(starts, [first])

    def filled(lanes: Any, lane: int) -> Any:
        start = builder.load(builder.gep(starts, [_INT(lane)]))
        return builder.insert_element(lanes, builder.load(builder.gep(array, [start])), _INT(lane))

    return reduce(filled, range(WIDTH), _VECTOR(ir.Undefined))


@instruction(
    types.none, types.Array, types.Integer, types.Integer, types.Array, types.Integer, types.Array, types.Integer
)
def transpose(builder: Any, array: Any, offset: Any, count: Any, starts: Any, first: Any, out: Any, at: Any) -> None:
    """Stores from `out[at]` on what eight calls of `gather` would give, from `offset` on. Past `count`, zeros."""
    eight = ir.VectorType(ir.DoubleType(), 8)
    array, starts, out = builder.gep(array, [offset]), builder.gep(starts, [first]), builder.gep(out, [at])
    mask = _first(builder, count, 8)
    for half in range(0, WIDTH, 8):
        rows = []
        for lane in range(half, half + 8):
            address = _address(builder, array, builder.load(builder.gep(starts, [_INT(lane)])), eight)
            rows.append(_call(builder, "masked.load.v8f64.p0", eight, address, _INT(8), mask, eight(None)))
        for bit in 1, 2, 4:  # swaps that bit of the row's number with that bit of the column's
            low = [8 + place - bit if place & bit else place for place in range(8)]
            picks = ir.VectorType(_INT, 8)(low), ir.VectorType(_INT, 8)([place + bit for place in low])
            rows = [builder.shuffle_vector(rows[r & ~bit], rows[r | bit], picks[bool(r & bit)]) for r in range(8)]
        for column, cells in enumerate(rows):
            builder.store(cells, _address(builder, out, _INT(column * WIDTH + half), eight), align=8)


@instruction(types.none, types.Array, types.Integer, _LanesType)
def store(builder: Any, array: Any, offset: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, array, offset), align=8)


@instruction(types.none, types.Array, types.Integer, types.Integer, _LanesType)
def store_some(builder: Any, array: Any, offset: Any, count: Any, lanes: Any) -> None:
    address, mask = _address(builder, array, offset), _first(builder, count)
    _call(builder, f"masked.store.{_NAME}.p0", ir.VoidType(), lanes, address, _INT(8), mask)


@instruction(types.none, types.Array, types.Integer)
def prefetch(builder: Any, array: Any, offset: Any) -> None:
    address = _address(builder, array, offset)
    _call(builder, "prefetch.p0", ir.VoidType(), address, _INT(0), _INT(2), _INT(1))


@instruction(_LANES, _LanesType, _LanesType, _LanesType)
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`, rounded once where the processor can."""
    return _call(builder, f"fmuladd.{_NAME}", _VECTOR, a, b, c)


@instruction(_LANES, _LanesType, _LanesType)
def add_square(builder: Any, sums: Any, lanes: Any) -> Any:
    return multiply_add(builder, lanes, lanes, sums)


@instruction(_LANES, _LanesType, _LanesType)
def add_absolute(builder: Any, sums: Any, lanes: Any) -> Any:
    return builder.fadd(sums, _call(builder, f"fabs.{_NAME}", _VECTOR, lanes))


@instruction(_LANES, _LanesType)
def root(builder: Any, lanes: Any) -> Any:
    return _call(builder, f"sqrt.{_NAME}", _VECTOR, lanes)


@instruction(_LANES, _LanesType, _LanesType, _LanesType, _LanesType)
def where_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


@instruction(_LANES, _LanesType, _LanesType)
def lesser(builder: Any, a: Any, b: Any) -> Any:
    return where_less(builder, a, b, a, b)


@instruction(_LANES, _LanesType, _LanesType)
def greater(builder: Any, a: Any, b: Any) -> Any:
    return where_less(builder, a, b, b, a)


@instruction(types.float64, _LanesType)
def total(builder: Any, lanes: Any) -> Any:
    return _folded(builder, lanes, builder.fadd)


@instruction(types.float64, _LanesType)
def least(builder: Any, lanes: Any) -> Any:
    return _folded(builder, lanes, lambda a, b: lesser(builder, a, b))


@instruction(
    lambda array, _: types.float64 if array.dtype in types.real_domain else types.int64, types.Array, types.Integer
)
def cell(builder: Any, array: Any, offset: Any) -> Any:
    """`array.flat[offset]` of floats or unsigned numbers, without numba's test for a negative index."""
    value = builder.load(builder.gep(array, [offset]))
    is_whole = isinstance(value.type, ir.IntType)
    return builder.zext(value, offset.type) if is_whole else builder.fpext(value, ir.DoubleType())


@instruction(types.none, types.Array, types.Integer, types.Number)
def set_cell(builder: Any, array: Any, offset: Any, value: Any) -> None:
    """`array.flat[offset] = value`, for an integer in an array of integers or a float in one of floats."""
    address, narrow = builder.gep(array, [offset]), builder.trunc if value.type == offset.type else builder.fptrunc
    builder.store(narrow(value, address.type.pointee), address)


@instruction(types.none, types.Array, types.Integer, types.Float)
def add_to_cell(builder: Any, array: Any, offset: Any, value: Any) -> None:
    address = builder.gep(array, [offset])
    builder.store(builder.fadd(builder.load(address), value), address)


@instruction(types.none, types.Integer)
def keep_rolled(builder: Any, counter: Any) -> None:
    """Keeps LLVM from unrolling the loop around it, which for a short loop only adds to the compile."""
    nothing = ir.InlineAsm(ir.FunctionType(ir.VoidType(), []), "", "", side_effect=True)
    builder.call(nothing, [], attrs=("convergent",))


@instruction(types.int64, types.Float)
def bits(builder: Any, value: Any) -> Any:
    """A float64 as an integer. Positive numbers keep their order."""
    return builder.bitcast(value, ir.IntType(64))


@instruction(types.int64, types.Integer, types.Integer)
def smaller(builder: Any, a: Any, b: Any) -> Any:
    """`min` of two integers, which numba would compile as a function of its own."""
    return builder.select(builder.icmp_signed("<", a, b), a, b)


@instruction(types.int64, types.Integer)
def lowest_bit(builder: Any, value: Any) -> Any:
    """The place of the lowest bit that is set."""
    return builder.cttz(value, ir.IntType(1)(0))


def padded(count: int) -> int:
    return -(-count // WIDTH) * WIDTH


def aligned_zeros(count: int) -> Floats:
    """Zeros that begin on a cache line, so that no lanes straddle two."""
    cells = np.zeros(count + 8)
    skip = -cells.__array_interface__["data"][0] % 64 // 8
    return cells[skip : skip + count]
