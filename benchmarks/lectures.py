"""How long the clicker waits: every built-in lesson, presented, in a window of the screen's size.

Needs a display. A time runs from the key to the finished repaint.
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.window import Session, peak_megabytes


def is_quiet(session: Session) -> bool:
    window = session.window
    return window.lecturer.settled and window.workspace.settled and session.settled()


def play(session: Session) -> tuple[list[float], list[float]]:
    """The milliseconds of each change of scene, and of each step within one."""
    window, changes, steps = session.window, [], []
    lecturer = window.lecturer
    for _ in range(sum(len(scene.steps) for scene in lecturer.scenes) - 1):
        place, began = lecturer.place, time.perf_counter()
        window.click(1)
        session.run_until(lambda: lecturer.settled)
        (steps if lecturer.place == place else changes).append(1000 * (time.perf_counter() - began))
        session.run_until(lambda: is_quiet(session))
    return changes, steps


def report(session: Session, name: str, open_it) -> None:
    began = time.perf_counter()
    open_it()
    session.run_until(lambda: is_quiet(session))
    opening = time.perf_counter() - began
    changes, steps = play(session)
    print(
        f"{name}: {len(changes) + 1} scenes, opens in {opening:.1f} s; a scene in "
        f"{median(changes):.0f} ms, at worst {max(changes):.0f}; a step at worst "
        f"{max(steps, default=0):.0f}",
        flush=True,
    )


def main(names: list[str], folder: Path) -> None:
    from app.lectures.catalogue import BUILT_IN
    from app.lectures.scene import Lecture
    from engine.core.workspace import save_whole

    session, scripts = Session(), []
    window = session.window
    window.presenter.start()
    print(f"Presenting at {window.width()}×{window.height()}")
    for name in names or BUILT_IN:
        report(session, name, lambda name=name: window.lecturer.open_built_in(name))
        scripts.append(window.lecturer.scenes)
    # Each scene of this one is from another lesson than the last, and most from another tab.
    mixed = [own[at] for at in range(12) for own in scripts if at < len(own)]
    state = {"tab": "start", "tabs": {}, "lesson": Lecture(scenes=tuple(mixed)).as_state()}
    save_whole(path := folder / "all.stepglass", state)
    report(session, "all, shuffled, from a file", lambda: window.open_paths([path]))
    print(f"Peak memory {peak_megabytes()} MB")
    window.close_now()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["STEPGLASS_HOME"] = home
        main(sys.argv[1:], Path(home))
