"""The best of several runs."""

import time
from collections.abc import Callable
from typing import TypeVar

Outcome = TypeVar("Outcome")
Clock = Callable[[], float]


def timed(
    run: Callable[[], Outcome], repeats: int = 1, clock: Clock = time.perf_counter
) -> tuple[float, Outcome]:
    times = []
    for _ in range(repeats):
        began = clock()
        outcome = run()
        times.append(clock() - began)
    return min(times), outcome


def seconds(run: Callable[[], object], repeats: int = 1, clock: Clock = time.perf_counter) -> float:
    def run_and_forget() -> None:
        run()  # or its result would take up memory during the next run

    return timed(run_and_forget, repeats, clock)[0]


def processor_seconds(run: Callable[[], object], repeats: int = 1) -> float:
    """Which another program's load disturbs least."""
    return seconds(run, repeats, time.process_time)
