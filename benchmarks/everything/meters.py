"""Time and memory. Memory needs Linux with glibc."""

import ctypes
import resource
import time
from pathlib import Path

from benchmarks.window import peak_megabytes


class Stopwatch:
    def __init__(self) -> None:
        self._began = self._now()

    def read(self) -> dict[str, float]:
        elapsed, used = self._now()
        return {"seconds": elapsed - self._began[0], "processor": used - self._began[1]}

    @staticmethod
    def _now() -> tuple[float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime


def forget_peak() -> int:
    """So that one process can serve many cases. Gives the megabytes that it holds now."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return peak_megabytes()
