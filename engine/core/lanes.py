"""Eight numbers that a kernel treats as one.

The processor adds, multiplies or compares eight numbers in the time of one, but numba finds that
by itself only in plain loops. With `load`, `where` and the usual operators on *lanes*, a kernel
is written as if for one item and runs for eight neighbours. A plain number beside lanes stands for
eight copies of itself, and integers wrap around. These functions work only inside kernels.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8
LINE = 64  # bytes that the processor fetches from memory at a time

Lanes: TypeAlias = Any
"""In annotations: a value of `LanesType`, which exists only in compiled code."""

_INDEX = ir.IntType(32)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Lanes({item})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        item = manager.lookup(lanes.item).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(item, LANES))


def operation(describe: Callable[..., Any]) -> Callable[..., Any]:
    """`describe` takes the arguments' types, and gives a signature and a builder of LLVM code."""
    return cast(Callable[..., Any], intrinsic(describe))


def _pack(builder: Any, items: list[Any]) -> Any:
    packed = ir.Constant(ir.VectorType(items[0].type, LANES), None)
    for lane, item in enumerate(items):
        packed = builder.insert_element(packed, item, _INDEX(lane))
    return packed


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INDEX, LANES), order))


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, wanted: LanesType) -> Any:
    if isinstance(kind, LanesType):
        return value
    return _pack(builder, [context.cast(builder, value, kind, wanted.item)] * LANES)


def address_of(context: Any, builder: Any, kind: Any, value: Any, index: Any, span: int) -> Any:
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        for end in (index, builder.add(index, index.type(span - 1))):
            cgutils.do_boundscheck(context, builder, end, array.nitems)
    item = context.get_data_type(kind.dtype)
    target = item if span == 1 else ir.VectorType(item, span)
    return builder.bitcast(builder.gep(array.data, [index]), target.as_pointer())


@operation
def load(_: Any, array: Any, start: Any, stride: Any) -> Any:
    """`array[start::stride][:8]` of a contiguous array. Stride None is 1, and much the fastest."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, index, step = arguments
        if stride == types.none:
            return builder.load(address_of(context, builder, array, data, index, LANES), align=1)
        items = []
        for _lane in range(LANES):
            items.append(builder.load(address_of(context, builder, array, data, index, 1)))
            index = builder.add(index, step)
        return _pack(builder, items)

    step_kind = stride if stride == types.none else types.intp
    return LanesType(array.dtype)(array, types.intp, step_kind), build


@operation
def store(_: Any, array: Any, start: Any, values: Any) -> Any:
    """`array[start:start + 8] = values`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data, index, items = arguments
        builder.store(items, address_of(context, builder, array, data, index, LANES), align=1)

    return types.none(array, types.intp, LanesType(array.dtype)), build


@operation
def store_transposed(_: Any, target: Any, start: Any, source: Any, rows: Any, shift: Any) -> Any:
    """`target[start + 8 * j + i] = source[rows[i] + shift + j]`, for i and j from 0 to 7."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        target_data, first, source_data, starts, offset = arguments
        block = []
        for row in range(LANES):
            index = builder.add(builder.extract_element(starts, _INDEX(row)), offset)
            block.append(
                builder.load(
                    address_of(context, builder, source, source_data, index, LANES), align=1
                )
            )
        # Swap single numbers between neighbouring rows, then pairs, then fours.
        for size in (1, 2, 4):
            low = [i if not i & size else LANES + i - size for i in range(LANES)]
            for row in (row for row in range(LANES) if not row & size):
                pair = block[row], block[row + size]
                block[row] = _shuffle(builder, *pair, low)
                block[row + size] = _shuffle(builder, *pair, [i + size for i in low])
        for row, items in enumerate(block):
            index = builder.add(first, first.type(LANES * row))
            builder.store(
                items, address_of(context, builder, target, target_data, index, LANES), align=1
            )

    return types.none(target, types.intp, source, LanesType(types.intp), types.intp), build


@operation
def running_total(_: Any, values: Any) -> Any:
    """`numpy.cumsum` of integers."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, zeros = arguments[0], ir.Constant(arguments[0].type, None)
        for size in (1, 2, 4):  # the second half of each group adds the last of its first half
            earlier = [i // size * size - 1 if i & size else LANES for i in range(LANES)]
            total = builder.add(total, _shuffle(builder, total, zeros, earlier))
        return total

    return values(values), build


@operation
def spread(_: Any, number: Any) -> Any:
    """Eight copies of a number."""
    return LanesType(number)(number), lambda _c, builder, _s, given: _pack(
        builder, [*given] * LANES
    )


@operation
def lane(_: Any, values: Any, index: Any) -> Any:
    """`values[index]`."""
    return values.item(values, index), lambda _c, builder, _s, given: builder.extract_element(
        *given
    )


@operation
def pick(_: Any, values: Any, indices: Any) -> Any:
    """`values[indices]`, for indices from 0 to 7."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        items, chosen = arguments
        each = [builder.extract_element(chosen, _INDEX(index)) for index in range(LANES)]
        return _pack(builder, [builder.extract_element(items, index) for index in each])

    return values(values, indices), build


@operation
def where(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    """As `numpy.where`. The result has the type of `yes`."""
    result = yes if isinstance(yes, LanesType) else LanesType(yes)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = _as_lanes(context, builder, arguments[1], yes, result)
        second = _as_lanes(context, builder, arguments[2], no, result)
        return builder.select(arguments[0], first, second)

    return result(condition, yes, no), build


@operation
def convert(_: Any, values: Any, dtype: Any) -> Any:
    """`values.astype(dtype)`."""
    result = LanesType(dtype.dtype)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        items = [builder.extract_element(arguments[0], _INDEX(index)) for index in range(LANES)]
        source, target = values.item, result.item
        model = context.cast(builder, items[0], source, target)
        if model is items[0]:
            return arguments[0]
        # The instruction that converts one number converts eight as well.
        return getattr(builder, model.opname)(arguments[0], context.get_value_type(result))

    return result(values, dtype), build


@operation
def sqrt(_: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.sqrt.v{LANES}f{values.item.bitwidth}"
        return call_llvm(builder, name, arguments[0].type, arguments)

    return values(values), build


def call_llvm(builder: Any, name: str, result: Any, arguments: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [each.type for each in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, arguments, **options)


@operation
def multiply_add(_: Any, values: Any, factor: Any, total: Any) -> Any:
    """`values * factor + total` of floats, in one instruction where the processor has it."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, second, third = arguments
        second = _as_lanes(context, builder, second, factor, values)
        name = f"llvm.fmuladd.v{LANES}f{values.item.bitwidth}"
        return call_llvm(builder, name, first.type, [first, second, third])

    return values(values, factor, values), build


@operation
def squared_gap(_: Any, first: Any, start: Any, second: Any, other_start: Any, dtype: Any) -> Any:
    """`((a - b) ** 2).sum()` of a `LINE` of each array of bytes, read as uint8 or float32."""
    floating = isinstance(dtype.dtype, types.Float)
    count = 8 * LINE // dtype.dtype.bitwidth

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        a, b = (
            builder.load(address_of(context, builder, kind, data, index, LINE), align=1)
            for kind, data, index in ((first, *arguments[:2]), (second, *arguments[2:4]))
        )
        single = ir.FloatType()
        if floating:
            gap = builder.fsub(*(builder.bitcast(x, ir.VectorType(single, count)) for x in (a, b)))
            name, terms = f"llvm.vector.reduce.fadd.v{count}f32", builder.fmul(gap, gap)
            return call_llvm(builder, name, single, [single(-0.0), terms], fastmath=("reassoc",))
        short = ir.VectorType(ir.IntType(16), count)  # twice as many are subtracted at once
        gap = builder.sub(*(builder.zext(x, short) for x in (a, b)))
        gap = builder.sext(gap, ir.VectorType(_INDEX, count))
        name = f"llvm.vector.reduce.add.v{count}i32"
        return builder.sitofp(call_llvm(builder, name, _INDEX, [builder.mul(gap, gap)]), single)

    return types.float32(first, types.intp, second, types.intp, dtype), build


@operation
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Starts to fetch `array.flat[index]` from memory, and does not wait for it."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        to_read, keep_close, is_data = _INDEX(0), _INDEX(3), _INDEX(1)
        call_llvm(
            builder, "llvm.prefetch.p0", ir.VoidType(), [address, to_read, keep_close, is_data]
        )

    return types.none(array, types.intp), build


@operation
def to_bits(_: Any, condition: Any) -> Any:
    """The truth of lane i as bit i of an integer."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        truths = arguments[0]
        return builder.zext(builder.bitcast(truths, ir.IntType(truths.type.count)), ir.IntType(64))

    return types.int64(condition), build


@operation
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, given: builder.ctpop(given[0])


@operation
def from_bits(_: Any, bits: Any) -> Any:
    """The inverse of `to_bits`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        narrow = builder.trunc(arguments[0], ir.IntType(LANES))
        return builder.bitcast(narrow, ir.VectorType(ir.IntType(1), LANES))

    return LanesType(types.boolean)(types.int64), build


def _define(function: Callable[..., Any], on_integers: str, on_floats: str = "") -> None:
    """Teach numba an operator by naming LLVM's instructions, or a comparison by its sign."""
    compares = not on_integers.rstrip("_").isalpha()

    @type_callable(function)  # type: ignore[untyped-decorator]
    def result_type(_: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            if isinstance(left, LanesType) and (right == left or isinstance(right, types.Number)):
                return LanesType(types.boolean) if compares else left
            return None

        return typer

    @lower_builtin(function, LanesType, types.Any)  # type: ignore[untyped-decorator]
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind, other = signature.args
        left, right = arguments[0], _as_lanes(context, builder, arguments[1], other, kind)
        floating = isinstance(kind.item, types.Float)
        if compares:
            compare = builder.fcmp_ordered if floating else builder.icmp_signed
            return compare(on_integers, left, right)
        return getattr(builder, on_floats if floating else on_integers)(left, right)


_define(operator.add, "add", "fadd")
_define(operator.iadd, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.isub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, "sdiv", "fdiv")
_define(operator.and_, "and_")
_define(operator.rshift, "lshr")
_define(operator.lt, "<")
_define(operator.ge, ">=")
