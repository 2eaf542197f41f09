"""The Train page, timed: the example, a training on real faces, seeking, and stopping."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.training import TRAIN
from benchmarks.window import Session
from engine.vision.training.inputs import marked_at
from engine.vision.training.vec import write_vec


def train(folder: Path) -> None:
    session = Session()
    session.window.show_tab("detector")
    session.run_until(session.settled)
    bench = session.window.bench
    session.timed("The example", lambda: bench.turn_to("train"))
    write_vec(folder / "faces.vec", np.load(TRAIN / "caltech_faces_36.npz")["faces"])
    own = bench.document.own_samples.changed(
        positives=marked_at(folder / "faces.vec"), negatives=marked_at(TRAIN / "backgrounds")
    )
    coach, player = bench.coach, bench.page.player
    session.timed(
        "Checking 6,713 faces and 100 backgrounds",
        lambda: bench.edit(bench.page.title, uses_example=False, own_samples=own),
    )
    print(coach.study.samples.notes[-1])
    session.timed("Training 10 stages", coach.start, lambda: len(coach.training.stages) >= 10)
    session.timed("Stopping", coach.stop, lambda: not coach.is_training)
    session.run_until(session.settled)
    session.timed("The other 5 stages", coach.start)
    times = []
    for step in np.random.default_rng(0).integers(player.length, size=60).tolist():
        began = time.perf_counter()
        player.seek(step)
        session.run_until(lambda: True)
        times.append(1000 * (time.perf_counter() - began))
    print(f"Seeking: median {np.median(times):.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["STEPGLASS_HOME"] = home
        train(Path(home))
