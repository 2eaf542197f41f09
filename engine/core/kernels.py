"""How Python functions become machine code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from engine.core.kernel_cache import caching_for

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A function that Python calls: compiled on first use, kept on disk, run without the GIL."""
    with caching_for(function):
        return cast(Function, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A small function that only kernels call, at no cost. It must not create arrays."""
    options = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(**options, **_OPTIONS)(function))


@inlined
def integer_at(values: NDArray[Any], index: int) -> int:
    """`values[index]` without the test for a negative index, which an unsigned one spares."""
    return int(np.int64(values[np.uint64(index)]))
