import os
import shutil
import subprocess
import sys

import pytest
from llvmlite.binding import get_host_cpu_features

from tests.samples import ROOT

KERNEL = """
from engine.core.kernels import kernel

@kernel
def twice(x):
    return 2 * x
"""
USE = """
import sys, numba, llvmlite.binding as llvm
if "old" in sys.argv:
    llvm.get_host_cpu_features = lambda: {"avx2": False}
from engine.sums.doubling import twice
print(twice(21), "loaded" if twice.stats.cache_hits else "compiled", numba.config.CPU_NAME)
"""


@pytest.mark.skipif(not get_host_cpu_features().get("avx2"), reason="an older processor")
def test_shipped_kernels_serve_in_another_folder_and_only_a_processor_that_can_run_them(tmp_path):
    def use(folder, cache, *words, **settings):
        settings = {**os.environ, "NUMBA_CACHE_DIR": str(cache), **settings}
        command = [sys.executable, "-c", USE, *words]
        return subprocess.check_output(command, cwd=folder, env=settings, text=True).split()

    built, installed = tmp_path / "built", tmp_path / "Мои программы"
    shutil.copytree(ROOT / "engine" / "core", built / "engine" / "core")
    for name in ("engine/__init__.py", "resources/__init__.py", "engine/sums/doubling.py"):
        (built / name).parent.mkdir(exist_ok=True)
        (built / name).write_text(KERNEL if "doubling" in name else "")
    shipped = built / "resources" / "kernels" / "x86-64-v3"
    assert use(built, shipped, NUMBA_CPU_NAME="x86-64-v3", NUMBA_CPU_FEATURES="")[1] == "compiled"
    built.rename(installed)
    assert use(installed, tmp_path / "cache") == ["42", "loaded", "x86-64-v3"]
    assert use(installed, tmp_path / "cache", "old", NUMBA_CPU_FEATURES="") == [
        "42",
        "compiled",
        "None",
    ]
