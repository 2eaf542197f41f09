"""Lets a kernel ask for memory ahead of its use, so that several slow reads overlap.

Because this file names engine.core.kernels, a change to it renews the cache of compiled kernels.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

AHEAD = 12  # items: far enough to hide a read from main memory


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.gep(data, [context.cast(builder, values[1], index, types.intp)])
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = number(0), number(3), number(1)
        pointer = builder.bitcast(address, cgutils.voidptr_t)
        builder.call(function, [pointer, for_reading, keep_close, is_data])

    return types.void(array, index), build


# `prefetch(array, index)` changes nothing, and is harmless even with an index outside the array.
prefetch = cast(Callable[[Any, int], None], intrinsic(_prefetch))
