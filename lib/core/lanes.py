"""A row of floats that a kernel treats as one number, held in the processor's vector registers.

``+``, ``*``, ``/`` and ``min`` work lane by lane, also with a plain float on the right. A
comparison gives an integer with one bit for each lane, which ``only`` takes. Numba turns loops
into such instructions too, but checks before each loop whether its arrays overlap, which costs
more than a short loop does. LLVM fits these rows to any processor.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import lower_builtin, models, register_model, type_callable

from lib.core.compiling import kernel

WIDTH = 16

_intrinsic: Any = extending.intrinsic  # callers leave out the first argument, Numba's context
_FLOATS, _INDEX = ir.VectorType(ir.DoubleType(), WIDTH), ir.IntType(32)


class _Lanes(types.Type):
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


@kernel
def table(rows: int) -> np.ndarray:
    """Room for so many rows, not yet filled. It starts where a line of the cache does."""
    room = np.empty(rows * WIDTH + 8)
    return room[-np.int64(room.ctypes.data) % 64 // 8 :]


@_intrinsic
def load(_: Any, table: Any, row: Any) -> Any:
    """A row of a table."""
    return _LANES(table, types.intp), lambda *call: call[1].load(_address(*call), align=8)


@_intrinsic
def store(_: Any, table: Any, row: Any, lanes: Any) -> Any:
    """Write a row of a table."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.void(table, types.intp, _LANES), build


@_intrinsic
def full(_: Any, value: Any) -> Any:
    """One value in every lane."""
    return _LANES(types.float64), lambda _, builder, __, args: _spread(builder, args[0])


@_intrinsic
def only(_: Any, bits: Any, lanes: Any) -> Any:
    """The lanes whose bits are set, and 0 in the others."""

    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        chosen = builder.trunc(args[0], ir.IntType(WIDTH))
        chosen = builder.bitcast(chosen, ir.VectorType(ir.IntType(1), WIDTH))
        return builder.select(chosen, args[1], _FLOATS(None))

    return _LANES(types.int64, _LANES), build


@_intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes, by halves, and so in the same order on every processor."""

    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        row = args[0]
        while half := row.type.count // 2:
            picks = (ir.VectorType(_INDEX, half)(list(range(k, k + half))) for k in (0, half))
            row = builder.fadd(*(builder.shuffle_vector(row, row, pick) for pick in picks))
        return builder.extract_element(row, _INDEX(0))

    return types.float64(_LANES), build


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    first = builder.gep(data, [builder.mul(args[1], args[1].type(WIDTH))])
    return builder.bitcast(first, _FLOATS.as_pointer())


def _spread(builder: Any, value: Any) -> Any:
    if value.type == _FLOATS:
        return value
    row = builder.insert_element(_FLOATS(None), value, _INDEX(0))
    return builder.shuffle_vector(row, row, ir.VectorType(_INDEX, WIDTH)(None))


def _compare(builder: Any, sign: str, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered(sign, a, b), ir.IntType(WIDTH))
    return builder.zext(bits, ir.IntType(64))


def _define(function: Callable, result: Any, build: Callable) -> None:
    """Teach Numba a function of lanes on the left, and lanes or a float on the right."""
    type_callable(function)(lambda _: lambda a, b: result if a == _LANES else None)
    for right in (_Lanes, types.float64):
        lower_builtin(function, _Lanes, right)(
            lambda _, builder, __, args: build(builder, args[0], _spread(builder, args[1]))
        )


_define(operator.add, _LANES, ir.IRBuilder.fadd)
_define(operator.iadd, _LANES, ir.IRBuilder.fadd)
_define(operator.mul, _LANES, ir.IRBuilder.fmul)
_define(operator.truediv, _LANES, ir.IRBuilder.fdiv)
_define(operator.le, types.int64, lambda builder, a, b: _compare(builder, "<=", a, b))
_define(operator.gt, types.int64, lambda builder, a, b: _compare(builder, ">", a, b))
_define(min, _LANES, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
