"""Eight float64 numbers that compiled code treats as one.

LLVM maps them to whatever vector registers the processor has. Every operation is IEEE's, in the order written, and
`exp` is our own, so a seed plays the same game whatever the width of those registers.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.np import arrayobj
from numpy.typing import NDArray

Lanes = Any
"""Inside compiled code: takes +, -, * and / with others of its kind and with numbers."""

Number = TypeVar("Number", np.float64, np.int64)

WIDTH = 8
LARGEST_EXPONENT = 600.0
"""Beyond ± this, `exp` is infinite or 0: subnormal numbers are slow."""

_FLOATS = ir.VectorType(ir.DoubleType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(64), WIDTH)
_LANE = ir.IntType(32)
_intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


_lanes = _LanesType()


@extending.register_model(_LanesType)
class _LanesModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)  # type: ignore[no-untyped-call]


def aligned(values: NDArray[Number]) -> NDArray[Number]:
    """A copy on cache lines of its own, where vector loads are fastest and no other thread writes."""
    room = np.empty(values.size + 2 * WIDTH, values.dtype)
    start = -room.ctypes.data // 8 % WIDTH
    copy = room[start : start + values.size].reshape(values.shape)
    copy[...] = values
    return copy


def _constant(value: float) -> Any:
    return ir.Constant(_FLOATS, [float(value)] * WIDTH)


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_LANE, WIDTH), order))


def _widen(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _lanes:
        return value
    first = builder.insert_element(_constant(0), context.cast(builder, value, kind, types.float64), _LANE(0))
    return _shuffle(builder, first, first, [0] * WIDTH)


def _lowered(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Code that calls `emit(builder, *lanes)`, with each plain number repeated in every lane."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *(_widen(context, builder, *pair) for pair in zip(values, signature.args, strict=True)))

    return lower


def _define_operator(operation: Any, instruction: str) -> None:
    extending.type_callable(operation)(lambda _: lambda left, right: _lanes if _lanes in (left, right) else None)
    for kinds in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        extending.lower_builtin(operation, *kinds)(_lowered(getattr(ir.IRBuilder, instruction)))


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(getattr(operator, _name), _instruction)
    _define_operator(getattr(operator, "i" + _name), _instruction)


def _fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    kind = ir.FunctionType(_FLOATS, [_FLOATS] * 3)
    return builder.call(builder.module.declare_intrinsic(f"llvm.fma.v{WIDTH}f64", fnty=kind), [a, b, c])


def _maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _only_if(sign: str) -> Callable[..., Any]:
    def emit(builder: Any, a: Any, b: Any, value: Any, otherwise: Any = None) -> Any:
        return builder.select(builder.fcmp_ordered(sign, a, b), value, otherwise or _constant(0))

    return emit


def _across(combine: Callable[..., Any]) -> Callable[..., Any]:
    def emit(builder: Any, value: Any) -> Any:
        for step in 1, 2, 4:
            value = combine(builder, value, _shuffle(builder, value, value, [lane ^ step for lane in range(WIDTH)]))
        return value

    return emit


def _sum_before(builder: Any, value: Any) -> Any:
    def shifted(value: Any, step: int) -> Any:
        return _shuffle(builder, _constant(0), value, list(range(WIDTH - step, 2 * WIDTH - step)))

    value = shifted(value, 1)
    for step in 1, 2, 4:
        value = builder.fadd(value, shifted(value, step))
    return value


def _exp(builder: Any, x: Any) -> Any:
    """exp(x) = 2^k exp(r) with |r| ≤ ln(2)/2, where the Taylor series to r^13 is exact to rounding."""
    rounder = _constant(1.5 * 2**52 + 1023)  # Adding it leaves k + 1023, the biased exponent, in the lowest bits.
    biased = _fma(builder, x, _constant(1 / math.log(2)), rounder)
    k = builder.fsub(biased, rounder)
    power = _fma(builder, k, _constant(-0.6931471805599453), x)
    power = _fma(builder, k, _constant(-2.3190468138462996e-17), power)
    terms = [_constant(1 / math.factorial(degree)) for degree in range(14)]
    while len(terms) > 1:  # Estrin's scheme: a tree, which is far shallower than Horner's chain.
        pairs = [terms[i : i + 2] for i in range(0, len(terms), 2)]
        terms = [_fma(builder, pair[1], power, pair[0]) if len(pair) == 2 else pair[0] for pair in pairs]
        power = builder.fmul(power, power)
    two_to_k = builder.shl(builder.bitcast(biased, _INTEGERS), ir.Constant(_INTEGERS, [52] * WIDTH))
    value = builder.fmul(terms[0], builder.bitcast(two_to_k, _FLOATS))
    negative = builder.fcmp_ordered("<", x, _constant(0))
    size = builder.select(negative, builder.fneg(x), x)
    extreme = builder.select(negative, _constant(0), _constant(math.inf))
    return builder.select(builder.fcmp_ordered(">", size, _constant(LARGEST_EXPONENT)), extreme, value)


@_intrinsic
def every_lane(_: Any, number: Any) -> Any:
    return _lanes(number), _lowered(lambda builder, value: value)


@_intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c, rounded once."""
    return _lanes(a, b, c), _lowered(_fma)


@_intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    return _lanes(a, b), _lowered(_maximum)


@_intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    return _lanes(a, b), _lowered(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))


@_intrinsic
def exp(_: Any, x: Any) -> Any:
    return _lanes(x), _lowered(_exp)


@_intrinsic
def if_equal(_: Any, a: Any, b: Any, value: Any) -> Any:
    """`value` where a = b, and 0 elsewhere."""
    return _lanes(a, b, value), _lowered(_only_if("=="))


@_intrinsic
def where_equal(_: Any, a: Any, b: Any, value: Any, otherwise: Any) -> Any:
    return _lanes(a, b, value, otherwise), _lowered(_only_if("=="))


@_intrinsic
def any_zero(_: Any, value: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        zeros = builder.bitcast(builder.fcmp_ordered("==", value, _constant(0)), ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", zeros, zeros.type(0))

    return types.boolean(value), _lowered(emit)


@_intrinsic
def if_at_most(_: Any, a: Any, b: Any, value: Any) -> Any:
    """`value` where a ≤ b, and 0 elsewhere."""
    return _lanes(a, b, value), _lowered(_only_if("<="))


@_intrinsic
def sum_of_lanes(_: Any, value: Any) -> Any:
    """In every lane."""
    return _lanes(value), _lowered(_across(ir.IRBuilder.fadd))


@_intrinsic
def largest_lane(_: Any, value: Any) -> Any:
    """In every lane."""
    return _lanes(value), _lowered(_across(_maximum))


@_intrinsic
def sum_of_earlier_lanes(_: Any, value: Any) -> Any:
    return _lanes(value), _lowered(_sum_before)


@_intrinsic
def with_lane(_: Any, value: Any, lane: Any, number: Any) -> Any:
    """`value`, with one lane replaced."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.insert_element(values[0], values[2], values[1])

    return _lanes(value, lane, types.float64), lower


@_intrinsic
def do_not_unroll(_: Any) -> Any:
    """For a loop of a few turns, which unrolling only slows. LLVM leaves alone a loop that holds (empty) assembly."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
        return context.get_dummy_value()

    return types.none(), lower


def _array(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    array, size = context.make_array(kind)(context, builder), context.get_constant(types.intp, 8 * WIDTH)
    strides = [size]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    pointer = builder.bitcast(data, array.data.type)
    arrayobj.populate_array(array, data=pointer, shape=shape, strides=strides, itemsize=size, meminfo=None)
    return array._getvalue()


@_intrinsic
def as_lanes(_: Any, array: Any) -> Any:
    """A contiguous array whose last axis has WIDTH numbers, seen as an array of lanes."""
    if array.layout != "C" or array.dtype != types.float64:
        return None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = context.make_array(array)(context, builder, values[0])
        shape = [builder.extract_value(source.shape, axis) for axis in range(array.ndim - 1)]
        shape = shape or [context.get_constant(types.intp, 1)]
        return _array(context, builder, signature.return_type, source.data, shape)

    return types.Array(_lanes, max(array.ndim - 1, 1), "C", aligned=False)(array), lower


@_intrinsic
def scratch(_: Any, axes: Any, spare: Any) -> Any:
    """Room for n + 1 rows of n lanes, where n = len(axes).

    If `axes` is a tuple, n is known to the compiler, and the room is on the stack, from where it can move to registers.
    Otherwise the room is `spare`.
    """

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if isinstance(axes, types.BaseTuple):
            with builder.goto_entry_block():
                data = builder.alloca(ir.ArrayType(_FLOATS, (len(axes) + 1) * len(axes)))
                builder.store(data.allocated_type(None), data)
            shape = [context.get_constant(types.intp, length) for length in (len(axes) + 1, len(axes))]
        else:
            source = context.make_array(spare)(context, builder, values[1])
            data, shape = source.data, [builder.extract_value(source.shape, axis) for axis in (0, 1)]
        return _array(context, builder, signature.return_type, data, shape)

    return types.Array(_lanes, 2, "C", aligned=False)(axes, spare), lower
