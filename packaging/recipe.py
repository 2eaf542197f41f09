"""The one recipe: a folder with Python, Stepglass, its libraries and its compiled kernels."""

import shutil

from chores import announce, fresh, run
from interpreter import unpack_python
from libraries import install_libraries
from notices import gather_licences
from pruning import prune
from systems import System, system_that_runs
from targets import ISOLATED, TARGETS, Target


def make_runtime(target: Target) -> None:
    fresh(target.folder)
    announce("Fetching Python and the libraries")
    conda_packages = unpack_python(target, target.runtime)
    install_libraries(target)
    gather_licences(target, conda_packages)
    announce("Pruning, and compiling Python's bytecode")
    prune(target)
    _compile_bytecode(target)
    if (system := system_that_runs(target)) is None:
        announce(f"{target.name} cannot be run here, so its kernels will compile on first use")
    else:
        announce("Compiling the kernels")
        _compile_kernels(target, system)


def _compile_bytecode(target: Target) -> None:
    """Bytecode is the same on every system, so this computer's copy of that Python makes it."""
    native = next(each for each in TARGETS.values() if each.is_native)
    prefix = target.folder / "native-python"
    unpack_python(native, prefix)
    run(
        *(prefix / native.python, "-I", "-m", "compileall", "-q", "-j", "0"),
        *("--invalidation-mode", "unchecked-hash"),  # installers do not keep the files' times
        *("-s", target.runtime, target.runtime / target.library),
    )


def _compile_kernels(target: Target, system: System) -> None:
    scratch = fresh(system.home / "kernels")
    settings = {
        "NUMBA_CACHE_DIR": system.spell(scratch),
        "NUMBA_CPU_NAME": target.processor,
        "NUMBA_CPU_FEATURES": "",
    }
    python = target.runtime / target.python
    system.run(python, *ISOLATED.split(), "engine.cli.prepare", env=settings)
    shutil.move(scratch, target.packages / "resources" / "kernels" / target.processor)
