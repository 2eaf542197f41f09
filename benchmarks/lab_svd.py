"""Moving the rank on a 12-megapixel photo in the real window. The target is 33 ms a redraw.

Needs a display. A move lasts from the slider's change until the window is painted. Processor time
is given too, as it is the fairer figure on a busy machine.
"""

import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles

from benchmarks.inputs import write_phone_photo
from benchmarks.window import Session

TARGET_MS, MOVES = 33, 100


def time_moves(session: Session, label: str, move: Callable[[int], object], highest: int) -> None:
    player, elapsed, busy = session.window.bench.page.player, [], []
    for rank in random.Random(0).sample(range(1, highest + 1), MOVES):
        began, used = time.perf_counter(), time.process_time()
        move(rank)
        session.run_until(lambda rank=rank: session.settled() and player.step == rank - 1)
        elapsed.append(1000 * (time.perf_counter() - began))
        busy.append(1000 * (time.process_time() - used))
    for name, times in (("elapsed", elapsed), ("processor", busy)):
        print(
            f"  {label}, {name}: median {median(times):.1f} ms, "
            f"95% within {quantiles(times, n=20)[-1]:.1f} ms (target {TARGET_MS})",
            flush=True,
        )


def main() -> None:
    from engine.labs.svd.settings import HIGHEST_RANK

    with tempfile.TemporaryDirectory() as name:
        os.environ["STEPGLASS_HOME"] = name
        photo = write_phone_photo(Path(name) / "12mp.jpg", 4000, 3000)
        session = Session()
        session.timed("Labs tab", lambda: session.window.show_tab("labs"))
        bench = session.window.bench
        session.timed("SVD lab", lambda: bench.turn_to("svd"))
        session.timed("Open a 12-megapixel photo", lambda: bench.open_paths([photo]))
        assert bench.page.result.layers.shape == (3000, 4000, 3)
        player = bench.page.player

        def set_rank(rank: int) -> None:
            bench.edit("", svd=bench.document.svd.changed(rank=rank))

        for size in ((1920, 1080), (1280, 720)):
            print("At {}×{}".format(*size))
            session.window.resize(*size)
            player.to_end()
            time_moves(session, "the Rank setting", set_rank, HIGHEST_RANK)
            set_rank(HIGHEST_RANK)
            session.run_until(session.settled)
            time_moves(
                session, "the player", lambda rank: player.slider.setValue(rank - 1), HIGHEST_RANK
            )


if __name__ == "__main__":
    main()
