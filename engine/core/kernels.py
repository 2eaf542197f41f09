"""How Python functions become machine code."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from engine.core.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A function that Python calls: compiled on first use, kept on disk, run without the GIL."""
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_cache_for(Path(function.__code__.co_filename).parent))
    try:
        return cast(Function, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = usual


def inlined(function: Function) -> Function:
    """A small function that only kernels call, at no cost. It must not create arrays."""
    options = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(**options, **_OPTIONS)(function))


@cache
def _cache_for(package: Path) -> Path:
    """numba sees a change only in a kernel's own file, so what it may call names the folder."""
    here = Path(__file__)
    subject = package.parent if package.parent.parent.name == "engine" else package
    sources = [path.read_bytes() for path in sorted(subject.rglob("*.py"))]
    called = [here.read_bytes(), here.with_name("lanes.py").read_bytes()]
    called += [source for source in sources if __name__.encode() in source]
    checks = os.environ.get("NUMBA_BOUNDSCHECK", "").encode()
    digest = hashlib.sha256(b"".join([*called, checks])).hexdigest()
    return (
        Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder()) / f"{package.name}-{digest[:12]}"
    )
