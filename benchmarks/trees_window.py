"""The Trees tab, timed in the real window: `python -m benchmarks.trees_window [ROWS...]`."""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.window import Session, peak_megabytes, seek_about


def write_table(path: Path, rows: int) -> None:
    """20 numbers, and two classes that five of them decide, with noise."""
    import numpy as np
    import polars as pl

    random = np.random.default_rng(1)
    values = random.normal(size=(rows, 20)).round(4)
    score = values[:, :3].sum(axis=1) + values[:, 3] * values[:, 4] + random.normal(size=rows)
    frame = pl.DataFrame(values, [f"x{n}" for n in range(20)])
    frame.with_columns(label=pl.Series(np.where(score > 0, "yes", "no"))).write_csv(path)


def time_table(session: Session, path: Path) -> None:
    bench = session.window.bench
    bench.turn_to("prune")
    session.timed(
        "Opening, growing, the path and five folds", lambda: session.window.open_paths([path])
    )
    print(f"  {len(bench.study.grown.tree):,} nodes; peak so far {peak_megabytes()} MB")
    session.window.resize(1280, 720)
    seek_about(session, "  seeking at 1280×720")
    session.window.resize(1920, 1080)
    for kind in bench.page_types:
        session.timed(f"Page {kind.title}", lambda own=kind.name: bench.turn_to(own))
        seek_about(session, "  seeking at 1920×1080")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["STEPGLASS_HOME"] = home
        session = Session()
        session.timed("Opening the tab", lambda: session.window.show_tab("trees"))
        for rows in map(int, sys.argv[1:] or [2000, 100_000]):
            print(f"\n{rows:,} rows by 20 columns")
            write_table(path := Path(home) / f"{rows}.csv", rows)
            time_table(session, path)
