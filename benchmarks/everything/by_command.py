"""Times `stepglass-cli`, from its start to its exit."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.everything.child import PATIENCE_SECONDS, Failed
from benchmarks.everything.files import size_of
from benchmarks.everything.meters import Stopwatch

# It tells its own peak, since the figure that `wait4` gives starts at the parent's.
_PROGRAM = """
import atexit, runpy, sys
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
runpy.run_module("engine.cli", run_name="__main__")
"""


def measure(command: str, path: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as out:
        words = [word.format(file=path, size=size_of(path), out=out) for word in command.split()]
        watch = Stopwatch()
        ended = subprocess.run(
            [sys.executable, "-c", _PROGRAM, *words],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        figures = watch.read()
    complaint, _, status = ended.stderr.rpartition("Name:")
    if ended.returncode:
        raise Failed(complaint or f"Exit status {ended.returncode}.")
    return figures | {"megabytes": int(status.partition("VmHWM:")[2].split()[0]) // 1024}
