"""Times a call, ours or a peer's. Runs in a child process."""

import sys
import warnings
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.everything.case import Run, cases_of
from benchmarks.everything.meters import Stopwatch, forget_peak
from benchmarks.window import peak_megabytes
from engine.core.threads import set_thread_count, thread_count

_CORES = thread_count()
MOST_RUNS, _SECONDS_TO_REPEAT = 7, 0.3

_run: Run
_library_threads: int | None  # for BLAS and OpenMP; None leaves them as Stepglass sets them


def set_up(area: str, name: str, peer: str | None, path: Path, folders: list[str]) -> bool:
    """False if the peer is not installed."""
    global _run, _library_threads
    warnings.simplefilter("ignore")
    sys.path += [each for each in folders if each not in sys.path]
    case = cases_of(area)[name]
    set_thread_count(1 if case.one_thread else _CORES)
    try:
        _run = (case.api if peer is None else case.peers[peer])(path)
    except ModuleNotFoundError:
        if peer is None:
            raise
        return False
    _library_threads = thread_count() if peer or case.one_thread else None
    return True


def measure(is_cold: bool, once: bool = False) -> dict[str, float]:
    """The best of as many runs as fit in a short while. A first, cold run is not counted."""
    with threadpool_limits(_library_threads):
        if is_cold and not once:
            _run()
        return _best_of(1 if once else MOST_RUNS)


def _best_of(most: int) -> dict[str, float]:
    held, runs = forget_peak(), []
    while len(runs) < most and sum(each["seconds"] for each in runs) < _SECONDS_TO_REPEAT:
        watch = Stopwatch()
        _run()
        runs.append(watch.read())
    best = {key: min(each[key] for each in runs) for key in runs[0]}
    return best | {"megabytes": peak_megabytes() - held, "runs": len(runs)}
