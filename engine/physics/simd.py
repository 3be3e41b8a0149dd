"""Eight doubles, or sixteen singles, as one Numba value, so that kernels read as scalar code and run as SIMD.

Each operation rounds as its scalar form does, and a scalar operand stands for copies of itself. LLVM splits the
vectors on CPUs with narrower registers. Everything here works in compiled code only.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast, models, register_model

from engine.physics.intrinsics import instruction

WIDTH = 8
ALL = (1 << WIDTH) - 1
SINGLES_WIDTH = 16

Simd = Any
Vector = tuple[Any, Any, Any]  # x, y and z: floats, or SIMD values that hold a vector in each element

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_DOUBLES, _FLOATS = ir.VectorType(ir.DoubleType(), WIDTH), ir.VectorType(ir.FloatType(), SINGLES_WIDTH)
_LAYOUTS = {
    "Simd": _DOUBLES,
    "SimdMask": ir.VectorType(ir.IntType(1), WIDTH),
    "Singles": _FLOATS,
    "SinglesMask": ir.VectorType(ir.IntType(1), SINGLES_WIDTH),
}


class _SimdType(types.Type):  # type: ignore[misc]
    pass


_SIMD, _MASK, _SINGLES, _SINGLES_MASK = map(_SimdType, _LAYOUTS)
_MASKS = {_SIMD: _MASK, _SINGLES: _SINGLES_MASK}
_UNARY, _BINARY = [kind(kind) for kind in _MASKS], [kind(kind, kind) for kind in _MASKS]


@register_model(_SimdType)
class _SimdModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _LAYOUTS[kind.name])


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT32, len(order)), order))


def _copies(builder: Any, value: Any, count: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, count)(ir.Undefined), value, _INT32(0))
    return _shuffle(builder, single, single, [0] * count)


@lower_cast(types.Float, _SimdType)  # type: ignore[untyped-decorator]
def _spread(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    element = context.cast(builder, value, source, types.float64 if target == _SIMD else types.float32)
    return _copies(builder, element, _LAYOUTS[target.name].count)


def _llvm(builder: Any, name: str, *operands: Any) -> Any:
    vector = operands[0].type
    kind, name = ir.FunctionType(vector, [vector] * len(operands)), f"llvm.{name}.v{vector.count}"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, name + vector.element.intrinsic_name), operands
    )


def _define(function: Any, result: Any, operand: Any, count: int, emit: Callable[..., Any]) -> None:
    """Teach Numba a Python operator for SIMD values."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _keywords: Any) -> Any:
            fits = operand in arguments and all(kind == operand or isinstance(kind, types.Float) for kind in arguments)
            return result(*[operand] * count) if fits else None

    infer_global(function)(Typing)
    lower_builtin(function, *[operand] * count)(lambda _context, builder, _signature, values: emit(builder, *values))


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.fcmp_ordered(symbol, left, right)


for _values, _mask in _MASKS.items():
    for _name, _emit in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
        _define(getattr(operator, _name), _values, _values, 2, getattr(ir.IRBuilder, _emit))
    for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
        _define(getattr(operator, _name), _mask, _values, 2, _comparison(_symbol))
    _define(operator.and_, _mask, _mask, 2, ir.IRBuilder.and_)
    _define(operator.or_, _mask, _mask, 2, ir.IRBuilder.or_)
    _define(operator.invert, _mask, _mask, 1, ir.IRBuilder.not_)
    _define(operator.neg, _values, _values, 1, ir.IRBuilder.fneg)
    _define(abs, _values, _values, 1, lambda builder, value: _llvm(builder, "fabs", value))


@instruction(_SIMD(_SIMD))
def spread(_builder: Any, value: Any) -> Any:
    """Eight copies of a float. The cast of the argument does the work."""
    return value


@instruction(_SINGLES(_SINGLES))
def singles(_builder: Any, value: Any) -> Any:
    """Sixteen copies of a float, in single precision."""
    return value


@instruction(*_UNARY)
def sqrt(builder: Any, value: Any) -> Any:
    return _llvm(builder, "sqrt", value)


@instruction(*_UNARY)
def floor(builder: Any, value: Any) -> Any:
    return _llvm(builder, "floor", value)


@instruction(*_BINARY)
def copysign(builder: Any, size: Any, sign: Any) -> Any:
    return _llvm(builder, "copysign", size, sign)


@instruction(_SINGLES(_SINGLES, _SINGLES, _SINGLES))
def multiply_add(builder: Any, first: Any, second: Any, third: Any) -> Any:
    """first × second + third, which is rounded once or twice, depending on the CPU."""
    return _llvm(builder, "fmuladd", first, second, third)


@instruction(*[kind(mask, kind, kind) for kind, mask in _MASKS.items()])
def where(builder: Any, mask: Any, chosen: Any, other: Any) -> Any:
    return builder.select(mask, chosen, other)


@instruction(*_BINARY)
def larger(builder: Any, first: Any, second: Any) -> Any:
    """The element-wise maximum, which is the second operand where either is NaN."""
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


@instruction(*_BINARY)
def smaller(builder: Any, first: Any, second: Any) -> Any:
    """The element-wise minimum, which is the second operand where either is NaN."""
    return builder.select(builder.fcmp_ordered("<", first, second), first, second)


@instruction(types.float64(_SIMD))
def least(builder: Any, value: Any) -> Any:
    """The smallest of the eight. None may be NaN."""
    for step in (4, 2, 1):
        value = smaller(builder, value, _shuffle(builder, value, value, [element ^ step for element in range(WIDTH)]))
    return builder.extract_element(value, _INT32(0))


@instruction(types.int64(_MASK), types.int64(_SINGLES_MASK))
def bits(builder: Any, mask: Any) -> Any:
    """A mask as an integer, with element i as bit i."""
    return builder.zext(builder.bitcast(mask, ir.IntType(mask.type.count)), _INT64)


@instruction(_MASK(types.int64))
def mask(builder: Any, value: Any) -> Any:
    """The inverse of `bits`."""
    longs = ir.VectorType(_INT64, WIDTH)
    own_bits = builder.and_(_copies(builder, value, WIDTH), longs([1 << bit for bit in range(WIDTH)]))
    return builder.icmp_unsigned("!=", own_bits, longs(None))


@instruction(types.int64(types.int64))
def lowest_bit(builder: Any, value: Any) -> Any:
    return builder.cttz(value, cgutils.false_bit)


@instruction(types.int64(types.int64))
def highest_bit(builder: Any, value: Any) -> Any:
    return builder.sub(_INT64(63), builder.ctlz(value, cgutils.false_bit))


@instruction(types.float64(_SIMD, types.int64))
def pick(builder: Any, value: Any, element: Any) -> Any:
    return builder.extract_element(value, element)


def _pointer(builder: Any, address: Any, kind: Any, offset: Any, stride: int) -> Any:
    return builder.inttoptr(builder.add(address, builder.mul(offset, _INT64(stride))), kind.as_pointer())


@instruction(_SIMD(types.int64, types.int64))
def load(builder: Any, address: Any, index: Any) -> Any:
    """Eight doubles of the array at `address`, from `index` on."""
    return builder.load(_pointer(builder, address, _DOUBLES, index, 8), align=8)


@instruction(_SIMD(types.int64, types.int64))
def gather(builder: Any, address: Any, indices: Any) -> Any:
    """Eight doubles of the array at `address`. `indices` is the address of eight int32."""
    value = _DOUBLES(ir.Undefined)
    for element in range(WIDTH):
        index = builder.zext(builder.load(_pointer(builder, indices, _INT32, _INT64(element), 4)), _INT64)
        found = builder.load(_pointer(builder, address, ir.DoubleType(), index, 8))
        value = builder.insert_element(value, found, _INT32(element))
    return value


@instruction(_SIMD(types.int64, types.int64))
def load_shorts(builder: Any, address: Any, index: Any) -> Any:
    shorts = ir.VectorType(ir.IntType(16), WIDTH)
    return builder.sitofp(builder.load(_pointer(builder, address, shorts, index, 2), align=2), _DOUBLES)


@instruction(_SIMD(types.int64, types.int64))
def load_ints(builder: Any, address: Any, index: Any) -> Any:
    ints = ir.VectorType(_INT32, WIDTH)
    return builder.sitofp(builder.load(_pointer(builder, address, ints, index, 4), align=4), _DOUBLES)


@instruction(_SINGLES(types.int64, types.int64))
def load_singles(builder: Any, address: Any, index: Any) -> Any:
    """Sixteen singles of the array at `address`, from `index` on."""
    return builder.load(_pointer(builder, address, _FLOATS, index, 4), align=4)


@instruction(*[types.void(types.int64, types.int64, kind) for kind in _MASKS])
def store(builder: Any, address: Any, index: Any, value: Any) -> None:
    size = 8 if value.type == _DOUBLES else 4
    builder.store(value, _pointer(builder, address, value.type, index, size), align=size)


@instruction(types.void(types.int64, types.int64, _SIMD))
def store_as_singles(builder: Any, address: Any, index: Any, value: Any) -> None:
    floats = ir.VectorType(ir.FloatType(), WIDTH)
    builder.store(builder.fptrunc(value, floats), _pointer(builder, address, floats, index, 4), align=4)


@instruction(*[types.void(types.int64, types.int64, kind) for kind in _MASKS])
def store_ints(builder: Any, address: Any, index: Any, value: Any) -> None:
    ints = ir.VectorType(_INT32, value.type.count)
    builder.store(builder.fptosi(value, ints), _pointer(builder, address, ints, index, 4), align=4)


@instruction(types.UniTuple(_SIMD, WIDTH)(types.int64, types.int64, types.int64))
def columns(builder: Any, address: Any, row_bytes: Any, chosen: Any) -> Any:
    """The first eight doubles of eight rows of a table, transposed. `chosen` is the address of eight int32 rows."""
    rows = [builder.load(_pointer(builder, chosen, _INT32, _INT64(element), 4)) for element in range(WIDTH)]
    starts = [builder.mul(builder.zext(row, _INT64), row_bytes) for row in rows]
    block = [builder.load(_pointer(builder, address, _DOUBLES, start, 1), align=8) for start in starts]
    for step in (4, 2, 1):
        low = [element + (WIDTH - step if element & step else 0) for element in range(WIDTH)]
        high = [element + step for element in low]
        block = [
            _shuffle(builder, block[row & ~step], block[row | step], high if row & step else low)
            for row in range(WIDTH)
        ]
    return cgutils.pack_array(builder, block)


@instruction(types.UniTuple(_SINGLES, 4)(types.int64, types.int64))
def single_columns(builder: Any, address: Any, offsets: Any) -> Any:
    """Four singles from each of sixteen places, transposed. `offsets` is the address of sixteen int32, in bytes."""

    def joined(parts: list[Any]) -> Any:
        if len(parts) == 1:
            return parts[0]
        halves = joined(parts[: len(parts) // 2]), joined(parts[len(parts) // 2 :])
        return _shuffle(builder, *halves, list(range(4 * len(parts))))

    def interleaved(first: Any, second: Any, order: tuple[int, ...]) -> Any:
        return _shuffle(builder, first, second, [group + each for group in (0, 4, 8, 12) for each in order])

    places = [builder.load(_pointer(builder, offsets, _INT32, _INT64(each), 4)) for each in range(SINGLES_WIDTH)]
    four = ir.VectorType(ir.FloatType(), 4)
    rows = [builder.load(_pointer(builder, address, four, builder.zext(place, _INT64), 1), align=4) for place in places]
    block = [joined(rows[row::4]) for row in range(4)]
    found = []
    for half in ((0, 16, 1, 17), (2, 18, 3, 19)):
        upper, lower = interleaved(block[0], block[1], half), interleaved(block[2], block[3], half)
        found += [interleaved(upper, lower, (0, 1, 16, 17)), interleaved(upper, lower, (2, 3, 18, 19))]
    return cgutils.pack_array(builder, found)
