"""Where compiled kernels are kept, and how those that come with an installer get there."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numba
from llvmlite.binding import get_host_cpu_features
from numba.core.caching import UserProvidedCacheLocator

from engine.core.folders import cache_folder

# The processors that installers compile for, and what this one must have to run such code.
_NEEDS = {
    "x86-64-v3": ("avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"),
    "apple-m1": (),
}


class Locator(UserProvidedCacheLocator):  # type: ignore[misc]
    """numba would name a subfolder after the source's path, which differs on each computer."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return ""


@contextmanager
def caching_for(function: Callable[..., Any]) -> Iterator[None]:
    """Only for the moment of decorating, so that a script's own numba code is left alone."""
    config = numba.config
    usual = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR = str(_folder_for(Path(function.__code__.co_filename).parent))
    config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator, InTreeCacheLocator, UserWideCacheLocator"
    try:
        yield
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = usual


@cache
def _folder_for(package: Path) -> Path:
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder()) / _name_for(package)
    if _SHIPPED is not None and not folder.exists():
        # numba uses only a folder that it can write to. Should this fail, it compiles.
        with suppress(OSError):
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                copy = Path(scratch, folder.name)
                shutil.copytree(_SHIPPED / folder.name, copy)
                copy.rename(folder)
    return folder


def _name_for(package: Path) -> str:
    """numba sees a change only in a kernel's own file, so what it may call names the folder."""
    core = Path(__file__).parent
    subject = package.parent if package.parent.parent.name == "engine" else package
    paths = sorted(subject.rglob("*.py"), key=Path.as_posix)
    called = [(core / name).read_bytes() for name in ("kernels.py", "lanes.py")]
    called += [source for source in map(Path.read_bytes, paths) if b"core.kernels" in source]
    compiler = numba.__version__, numba.config.CPU_NAME, numba.config.BOUNDSCHECK
    digest = hashlib.sha256(b"".join([*called, repr(compiler).encode()])).hexdigest()
    return f"{package.name}-{digest[:12]}"


def adopt_shipped(kernels: Path) -> Path | None:
    """The shipped kernels that this processor can run. numba is then set to match them."""
    for processor, needs in _NEEDS.items():
        if (kernels / processor).is_dir() and all(get_host_cpu_features()[each] for each in needs):
            os.environ.update(NUMBA_CPU_NAME=processor, NUMBA_CPU_FEATURES="")
            numba.config.reload_config()
            return kernels / processor
    return None


_SHIPPED = adopt_shipped(Path(str(files("resources") / "kernels")))
