"""The real window, timed: start-up, opening photos, scrubbing, video, stalls and memory.

Needs a display, and Linux for the memory figure. Each scenario runs in a process of its own.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles


class Session:
    """A window with a watchdog that notes the longest time the GUI thread was unavailable."""

    def __init__(self, width: int = 1920, height: int = 1080) -> None:
        from PySide6.QtCore import Qt, QTimer

        from app.shell.application import create_application
        from app.shell.window import MainWindow

        self.application = create_application()
        self.window = MainWindow()
        self.window.resize(width, height)
        self.window.show()
        self._watchdog = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._watchdog.timeout.connect(self._beat)
        self._watchdog.start()
        self.forget_stalls()
        self.run_until(lambda: self.window.windowHandle().isExposed())

    def _beat(self) -> None:
        now = time.perf_counter(), time.thread_time()
        gap = now[0] - self._last_beat[0], now[1] - self._last_beat[1]
        self._stall, self._last_beat = max(self._stall, gap), now

    def forget_stalls(self) -> None:
        self._last_beat, self._stall = (time.perf_counter(), time.thread_time()), (0.0, 0.0)

    def longest_stall(self) -> tuple[float, float]:
        """Its seconds, and how many of them the GUI thread spent working and not waiting."""
        self._beat()
        return self._stall

    def wait_for_event(self) -> None:
        from PySide6.QtCore import QEventLoop

        self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def run_until(self, done: Callable[[], bool]) -> None:
        for _ in range(3):
            self.application.processEvents()
        while not done():
            self.wait_for_event()
        for _ in range(3):
            self.application.processEvents()
        assert self.window.banner.error is None, self.window.banner.error

    def settled(self) -> bool:
        bench = self.window.bench
        ready = bench is not None and bench.settled and bench.page.result is not None
        return ready and self.window.updatesEnabled()

    def timed(self, label: str, act: Callable[[], object], done: Callable | None = None) -> float:
        began = time.perf_counter()
        self.forget_stalls()
        act()
        self.run_until(done or self.settled)
        elapsed, stall = time.perf_counter() - began, self.longest_stall()[0]
        print(f"{label}: {elapsed:.2f} s, longest stall {1000 * stall:.0f} ms", flush=True)
        return elapsed


def first_window(_: Path) -> None:
    Session(1440, 900)
    print(time.time(), flush=True)
    os._exit(0)


def stepping(_: Path, width: int = 1920, height: int = 1080) -> None:
    session = Session(width, height)
    session.timed("Detector tab, first opening", lambda: session.window.show_tab("detector"))
    bench = session.window.bench
    for kind in bench.page_types:
        session.timed(f"Turn to {kind.name}", lambda kind=kind: bench.turn_to(kind.name))
        scrub(session, f"  scrubbing at {width}×{height}")
    for choice in ("dark", "light"):
        session.timed("Change of theme", lambda choice=choice: session.window.choose_theme(choice))


def scrub(session: Session, label: str) -> None:
    player, times = session.window.bench.page.player, []
    for move in range(130):
        began = time.perf_counter()
        player.slider.setValue(
            move % player.length if player.length < 130 else move * player.length // 130
        )
        session.run_until(lambda: True)
        times.append(time.perf_counter() - began)
    print(
        f"{label}: {len(times) / sum(times):.0f} frames a second, slowest {1000 * max(times):.0f} "
        "ms"
    )


def seek_about(session: Session, label: str) -> None:
    """To steps drawn at random, each until it is painted."""
    player, draw, times = session.window.bench.page.player, random.Random(0), []
    for _ in range(200):
        began = time.perf_counter()
        player.seek(draw.randrange(player.length))
        session.application.processEvents()
        times.append(1000 * (time.perf_counter() - began))
    print(
        f"{label}, {player.length:,} steps: median {median(times):.1f} ms, "
        f"95% within {quantiles(times, n=20)[-1]:.1f} ms",
        flush=True,
    )
    player.to_end()


def photos(folder: Path) -> None:
    session = Session()
    session.timed("Detector tab, first opening", lambda: session.window.show_tab("detector"))
    bench = session.window.bench
    for name in ("12mp.jpg", "48mp.jpg", "12mp.jpg", "48mp.jpg"):
        session.timed(f"Open {name}", lambda name=name: session.window.open_paths([folder / name]))
    print(f"  smallest size {bench.analysis.detection.scan.levels[0].box_width} px")
    scrub(session, "  scrubbing")
    for changes in ({"min_neighbors": 5}, {"preset": "thorough"}, {"scaling": "features"}):
        settings = bench.sample().settings.changed(**changes)
        session.timed(f"  {changes}", lambda settings=settings: bench.edit("", settings=settings))
        print(f"    peak memory so far {peak_megabytes()} MB")
    for kind in bench.page_types[1:]:
        session.timed(f"  turn to {kind.name}", lambda kind=kind: bench.turn_to(kind.name))
    print(f"  peak memory {peak_megabytes()} MB")


def video(folder: Path) -> None:
    session = Session()
    for name in ("640x480-30.mp4", "640x480-120.mp4", "1920x1080-30.mp4"):
        session.timed(f"Open {name}", lambda name=name: session.window.open_paths([folder / name]))
        bench, shown = session.window.bench, {}
        bench.page.player.seek(8)  # a stage whose overlay covers the picture

        def played(bench=bench, shown=shown) -> bool:
            size = bench.analysis.detection.scan.levels[0].box_width
            shown[bench.analysis.photo.shot.frame] = size
            return not bench.live.running

        elapsed = session.timed("  played", bench.live.toggle_video, played)
        print(
            f"  {len(shown)} of {bench.analysis.photo.frame_count} frames, "
            f"{len(shown) / elapsed:.1f} a second"
        )
        print(f"  smallest size {median(shown.values()):.0f} px in the median")


def peak_megabytes() -> int:
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) // 1024


SCENARIOS = {
    "first_window": first_window,
    "stepping": stepping,
    "stepping_small": lambda folder: stepping(folder, 1280, 720),
    "photos": photos,
    "video": video,
}


def main() -> None:
    from benchmarks.inputs import write_phone_photo, write_video

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["STEPGLASS_HOME"] = name
        write_phone_photo(folder / "12mp.jpg", 4000, 3000)
        write_phone_photo(folder / "48mp.jpg", 8000, 6000)
        for width, height, rate in ((640, 480, 30), (640, 480, 120), (1920, 1080, 30)):
            write_video(folder / f"{width}x{height}-{rate}.mp4", width, height, 5 * rate, rate)
        command = [sys.executable, "-m", "benchmarks.window"]
        starts = []
        for _ in range(5):
            began = time.time()
            starts.append(float(subprocess.check_output([*command, "first_window", name])) - began)
        print(f"First window, from the start of the process: {median(starts):.2f} s", flush=True)
        for scenario in list(SCENARIOS)[1:]:
            subprocess.run([*command, scenario, name], check=True)
        for photo in ("12mp.jpg", "48mp.jpg"):
            began = time.perf_counter()
            subprocess.check_output([sys.executable, "-m", "engine.cli", "detect", folder / photo])
            print(f"stepglass-cli detect {photo}: {time.perf_counter() - began:.2f} s", flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        SCENARIOS[sys.argv[1]](Path(sys.argv[2]))
    else:
        main()
