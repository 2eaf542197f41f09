"""The Tables tab, timed in the real window: `python -m benchmarks.tables_window [ROWS...]`.

Needs a display, and Linux for the memory figure. Each size runs in a process of its own.
"""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

from benchmarks.window import Session, peak_megabytes
from engine.core.progress import Progress

SCROLLS = 200


def write_table(path: Path, rows: int) -> None:
    """17 related numbers, two categories and a date; 1% gaps, and a few slipped decimal points."""
    import numpy as np
    import polars as pl

    random = np.random.default_rng(3)
    values = 50 + 6 * (random.normal(size=(rows, 4)) @ random.normal(size=(4, 17))) / 2
    values = (values + random.normal(0, 3, values.shape)).round(2)
    values[random.random(values.shape) < 0.01] = np.nan
    values[random.integers(rows, size=20), random.integers(17, size=20)] *= 10
    towns = pl.Series(["Leeds", "York", "Bath", "Milton Keynes"])
    pl.DataFrame(values, [f"x{n}" for n in range(17)]).fill_nan(None).with_columns(
        *(towns.gather(random.integers(0, 4, rows)).alias(f"town{n}") for n in range(2)),
        day=pl.Series(random.integers(10_000, 20_000, rows)).cast(pl.Date),
    ).write_csv(path)


def frame_rate(session: Session, label: str, move, moves: int = SCROLLS) -> None:
    began = time.perf_counter()
    for each in range(moves):
        move(each)
        session.application.processEvents()
    print(f"{label}: {moves / (time.perf_counter() - began):.0f} frames a second", flush=True)
    session.run_until(session.settled)


def time_tab(path: Path) -> None:
    session = Session()
    window = session.window
    session.timed("Opening the tab", lambda: window.show_tab("tables"))
    bench = window.bench
    page = bench.page

    def grid_is_up() -> bool:
        return page.result.sheet.source.name == path.name

    ours = session.timed("To a usable grid", lambda: window.open_paths([path]), grid_is_up)
    print(f"  peak so far: {peak_megabytes()} MB")
    session.timed("Then until the outliers are marked", lambda: None)
    print(f"  peak so far: {peak_megabytes()} MB")
    bar = page.grid.verticalScrollBar()
    frame_rate(session, "Scrolling by wheel", lambda each: bar.setValue(3 * each))
    frame_rate(
        session,
        "Dragging the scroll bar",
        lambda each: bar.setValue(each * bar.maximum() // SCROLLS),
    )
    session.timed("Select all", page.grid.selectAll)
    view = bench.document.view
    session.timed("Sorting", lambda: page.controls._sort("x3", True))
    session.timed("Filtering", lambda: page.controls._filter("x1", "> 55"))
    session.timed("Searching", lambda: bench.edit(page.title, view=view.changed(search="york")))
    session.timed("Showing all", lambda: bench.edit(page.title, view=view))
    session.timed("Editing a cell", lambda: page.grid.typed.emit(5, 2, "48.5"))
    session.timed("Fix all", page.problems.fix_button.click)
    session.timed("Editing a cell after that", lambda: page.grid.typed.emit(6, 2, "48.5"))
    session.timed("Undo", bench.undo)
    for suffix in (".csv", ".parquet", ".html"):
        began, target = time.perf_counter(), path.with_name(f"out{suffix}")
        bench.analyst.export(bench.request, target, Progress())
        print(f"Export {suffix}: {time.perf_counter() - began:.2f} s")
    session.run_until(session.settled)
    print(f"  peak so far: {peak_megabytes()} MB")
    for kind in bench.page_types[1:]:
        session.timed(f"Page {kind.title}", lambda name=kind.name: bench.turn_to(name))
        player = bench.page.player
        frame_rate(session, "  scrubbing", lambda each, own=player: own.seek(each % own.length), 60)
    print(f"  peak: {peak_megabytes()} MB")
    import polars as pl

    for dates in (False, True):
        peer = min(
            timeit.repeat(partial(pl.read_csv, path, try_parse_dates=dates), number=1, repeat=3)
        )
        print(f"Opening took {ours / peer:.1f}× polars.read_csv(try_parse_dates={dates})")


def main(sizes: list[int]) -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ["STEPGLASS_HOME"] = name
        for rows in sizes:
            path = Path(name) / f"{rows}.csv"
            write_table(path, rows)
            print(f"\n{rows:,} rows by 20 columns", flush=True)
            subprocess.run([sys.executable, "-m", "benchmarks.tables_window", path], check=True)


if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1].endswith(".csv"):
        time_tab(Path(sys.argv[1]))
    else:
        main([int(each) for each in sys.argv[1:]] or [5000, 1_000_000])
