"""Times a visit to the real window, and Cancel. Runs in a child process."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

from benchmarks.everything.files import unseen
from benchmarks.everything.meters import Stopwatch, forget_peak
from benchmarks.everything.visits import Visit
from benchmarks.window import Session, peak_megabytes
from engine.core.progress import Progress

_SEEKS = 0, 0.25, 0.75, 0.5, 1

_mishaps: list[str] = []


@cache
def _session() -> Session:
    session = Session()
    session.window.mishaps.happened.connect(_mishaps.append)
    return session


def _is_idle() -> bool:
    from app.shell.jobs import Worker

    window = _session().window
    if window.bench is None or window.bench.worker.progress is not None:
        return False  # without the search below, which would take the GIL from the job
    workers = window.bench.findChildren(Worker)
    return window.updatesEnabled() and all(each.progress is None for each in workers)


def _timed(act: Callable[[], object], seeks: tuple[float, ...] = ()) -> dict[str, float]:
    """The time runs until the result is painted. Stalls are watched for while it is stepped too."""
    session = _session()
    held = forget_peak()
    session.forget_stalls()
    watch = Stopwatch()
    act()
    session.run_until(_is_idle)
    figures, bench = watch.read(), session.window.bench
    for share in seeks:
        bench.page.player.seek(round(share * (bench.page.player.length - 1)))
        session.run_until(_is_idle)
    stall, working = session.longest_stall()
    assert not _mishaps, _mishaps[0]
    assert not bench.out_of_date, "The job failed."
    memory = {"held": held, "megabytes": peak_megabytes() - held}
    return figures | memory | {"stall": stall, "stall_working": working}


def open_tab(tab: str) -> dict[str, float]:
    """Its memory is that of the whole window, to which a visit's is added."""
    figures = _timed(lambda: _session().window.show_tab(tab))
    return figures | {"megabytes": peak_megabytes()}


def turn_to(tab: str, visit: Visit) -> dict[str, float]:
    """On the tab's sample, which also loads the method's libraries and kernels."""
    open_tab(tab)
    bench = _session().window.bench
    bench.restore()
    _session().run_until(_is_idle)
    return _timed(lambda: visit.set_up(bench))


def measure(visit: Visit, path: Path) -> dict[str, float]:
    """Also finds the job's longest silence: the time for which it did not look for Cancel."""
    worker, ends = visit.worker(_session().window.bench), []

    def note_end() -> None:
        ends.append(time.perf_counter())

    def start() -> None:
        visit.start(_session(), unseen(path))
        looks[:] = [time.perf_counter()]
        worker.busy_changed.connect(note_end)

    with _looks_for_cancel() as looks:
        figures = _timed(start, _SEEKS)
    worker.busy_changed.disconnect(note_end)
    moments = sorted(each for each in (*looks, *ends[:1]) if ends and each <= ends[0])
    silences = [later - earlier for earlier, later in pairwise(moments)] or [0.0]
    return figures | {"silence": max(silences), "silent_after": silences.index(max(silences))}


def cancel(visit: Visit, path: Path, after_looks: int) -> float | None:
    """From the click until the worker is free. None if the job was over before the click."""
    session, freed = _session(), []
    bench = session.window.bench
    worker = visit.worker(bench)
    with _looks_for_cancel() as looks:
        visit.start(session, unseen(path))
        looks.clear()
        while len(looks) < after_looks and worker.progress is not None:
            session.wait_for_event()
    if worker.progress is None:
        return None
    worker.afterwards(lambda: freed.append(time.perf_counter()))
    clicked = time.perf_counter()
    visit.cancel(bench)
    session.run_until(lambda: bool(freed))
    return freed[0] - clicked


@contextmanager
def _looks_for_cancel() -> Iterator[list[float]]:
    """The moments at which any job asks whether it has been cancelled."""
    moments, check = [], Progress.check

    def noted(progress: Progress) -> None:
        check(progress)
        moments.append(time.perf_counter())

    with patch.object(Progress, "check", noted):
        yield moments
