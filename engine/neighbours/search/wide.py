"""More of `engine.core.lanes`: sixteen numbers as one, and what a search does across lanes.

Wide lanes take `+`, `*`, `where` and `to_bits` as lanes do. All of this works only inside kernels.
"""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from engine.core.kernels import inlined
from engine.core.lanes import (
    LANES,
    LINE,
    Lanes,
    LanesType,
    address_of,
    call_llvm,
    convert,
    load,
    operation,
)

WIDE = 2 * LANES
WORD = 64  # truths that one integer holds

Wide: TypeAlias = Any
"""In annotations: a value of `WideType`."""

_WORD, _SINGLE = ir.IntType(32), ir.FloatType()
_ZEROS = ~np.arange(256)[:, None] >> np.arange(LANES) & 1  # by byte and bit
_PLACES = np.argsort(_ZEROS, kind="stable").astype(np.uint8).ravel()


class WideType(LanesType):
    def __init__(self, item: Any) -> None:
        self.item = item
        types.Type.__init__(self, f"Wide({item})")


@register_model(WideType)
class _WideModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, wide: WideType) -> None:
        item = manager.lookup(wide.item).get_value_type()
        super().__init__(manager, wide, ir.VectorType(item, WIDE))


def _taken(builder: Any, first: Any, second: Any, places: Any) -> Any:
    order = ir.Constant(ir.VectorType(_WORD, len(places)), list(places))
    return builder.shuffle_vector(first, second, order)


def _as_shorts(builder: Any, words: Any) -> Any:
    return builder.bitcast(words, ir.VectorType(ir.IntType(16), 2 * words.type.count))


def _pair_products(builder: Any, first: Any, second: Any) -> Any:
    """Of 16-bit integers: `a[0] * b[0] + a[1] * b[1]` and so on.

    x86 has one instruction for it, if the products come first. Others do better to part the even
    from the odd first.
    """

    def product(*factors: Any) -> Any:
        return builder.mul(*(builder.sext(x, ir.VectorType(_WORD, x.type.count)) for x in factors))

    def half(items: Any, side: int) -> Any:
        return _taken(builder, items, items, range(side, items.type.count, 2))

    if builder.module.triple.startswith("x86"):
        products = product(first, second)
        return builder.add(half(products, 0), half(products, 1))
    return builder.add(*(product(half(first, side), half(second, side)) for side in (0, 1)))


@operation
def load_wide(_: Any, array: Any, start: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, index = arguments
        return builder.load(address_of(context, builder, array, data, index, WIDE), align=1)

    return WideType(array.dtype)(array, types.intp), build


@operation
def store_wide(_: Any, array: Any, start: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data, index, items = arguments
        builder.store(items, address_of(context, builder, array, data, index, WIDE), align=1)

    return types.none(array, types.intp, WideType(array.dtype)), build


@operation
def spread_wide(_: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        one = ir.Constant(ir.VectorType(arguments[0].type, 1), None)
        one = builder.insert_element(one, arguments[0], _WORD(0))
        return _taken(builder, one, one, [0] * WIDE)

    return WideType(number)(number), build


@operation
def below(_: Any, values: Any, limits: Any) -> Any:
    """`values < limits` of wide floats."""
    return WideType(types.boolean)(
        values, values
    ), lambda _c, builder, _s, given: builder.fcmp_ordered("<", *given)


@operation
def as_singles(_: Any, values: Any) -> Any:
    return WideType(types.float32)(values), lambda _c, builder, _s, given: builder.sitofp(
        given[0], ir.VectorType(_SINGLE, WIDE)
    )


@operation
def pair_dots(_: Any, pairs: Any, others: Any) -> Any:
    """Lane by lane, the dot product of two pairs of int16, each packed in an int32."""
    return pairs(pairs, pairs), lambda _c, builder, _s, given: _pair_products(
        builder, *(_as_shorts(builder, each) for each in given)
    )


@operation
def squared_gaps(
    _: Any, rows: Any, width: Any, ids: Any, first: Any, code: Any, line: Any, dtype: Any
) -> Any:
    """`squared_gap` from `code` to the rows `ids[first:first + 8]`, `line` bytes into each."""
    floating = isinstance(dtype.dtype, types.Float)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table, stride, chosen, start, own, shift = arguments[:6]

        def line_of(kind: Any, data: Any, index: Any) -> Any:
            items = builder.load(address_of(context, builder, kind, data, index, LINE), align=1)
            if floating:
                return builder.bitcast(items, ir.VectorType(_SINGLE, WIDE))
            return builder.zext(items, ir.VectorType(ir.IntType(16), LINE))

        add, query, sums = builder.fadd if floating else builder.add, line_of(code, own, shift), []
        for place in range(LANES):
            at = builder.add(start, start.type(place))
            row = builder.sext(
                builder.load(address_of(context, builder, ids, chosen, at, 1)), at.type
            )
            point = line_of(rows, table, builder.add(builder.mul(row, stride), shift))
            if floating:
                gaps = builder.fsub(point, query)
                sums.append(builder.fmul(gaps, gaps))
            else:
                gaps = builder.sub(point, query)
                halves = (_taken(builder, gaps, gaps, range(at, at + 32)) for at in (0, 32))
                sums.append(add(*(_pair_products(builder, half, half) for half in halves)))
        totals = _totals(builder, sums, add)
        return totals if floating else builder.sitofp(totals, ir.VectorType(_SINGLE, LANES))

    whole = types.intp
    return LanesType(types.float32)(rows, whole, ids, whole, code, whole, dtype), build


def _totals(builder: Any, sums: list[Any], add: Any) -> Any:
    """The total of each of eight wide lanes. Folding two into one takes as long as folding one."""
    for size in (1, 2, 4):
        low = [i if not i & size else WIDE + i - size for i in range(WIDE)]
        sums = [
            add(_taken(builder, a, b, low), _taken(builder, a, b, [i + size for i in low]))
            for a, b in zip(sums[::2], sums[1::2], strict=True)
        ]
    return add(*(_taken(builder, sums[0], sums[0], range(at, at + LANES)) for at in (0, LANES)))


@operation
def shifted(_: Any, before: Any, values: Any) -> Any:
    """The last lane of `before`, and then all but the last of `values`."""
    places = range(LANES - 1, 2 * LANES - 1)
    return values(values, values), lambda _c, builder, _s, given: _taken(
        builder, given[0], given[1], places
    )


@operation
def least_lane(_: Any, values: Any) -> Any:
    """Of float64 that are not NaN."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.fmin.v{LANES}f64"
        return call_llvm(builder, name, ir.DoubleType(), arguments, fastmath=("nnan", "nsz"))

    return types.float64(values), build


@operation
def lanes_total(_: Any, values: Any) -> Any:
    """Of float64, added in whatever order is quickest."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name, zero = f"llvm.vector.reduce.fadd.v{LANES}f64", ir.DoubleType()(-0.0)
        return call_llvm(builder, name, zero.type, [zero, *arguments], fastmath=("reassoc",))

    return types.float64(values), build


@inlined
def places_of(bits: int) -> Lanes:
    """The lanes whose bits are set come first. With it, a filter needs no branch."""
    return convert(load(_PLACES, LANES * bits, None), np.int64)


@inlined
def first_bits(count: int) -> int:
    """The bits of the first `count` lanes, or of all eight."""
    return (1 << min(count, LANES)) - 1
