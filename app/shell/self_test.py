"""`stepglass --self-test DIR`: opens every page on its sample, steps it, and saves its picture."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer

from app import STARTED
from app.shell.scratch_window import scratch_window, wait_until
from app.shell.tab_host import AnyBench
from app.shell.window import MainWindow
from engine.core.errors import StepglassError
from engine.core.files import replacing
from engine.core.messages import msg

_PATIENCE_SECONDS = 300  # the first run on a slow machine compiles every kernel


def run_self_test(folder: Path, files: list[Path]) -> int:
    with scratch_window() as window:
        window.show()
        try:
            _wait(window, lambda: window.windowHandle().isExposed())
            print(f"first window: {time.perf_counter() - STARTED:.2f}", flush=True)
            for file in files:
                _test_file(window, file, folder)
            if not files:
                _save_picture(window, folder / "start-home.png")
                for name in window.hosts:
                    _test_tab(window, name, folder)
        except StepglassError as error:
            print(error, file=sys.stderr)
            return 1
    return 0


def _test_file(window: MainWindow, file: Path, folder: Path) -> None:
    window.workspace.take_as_saved()  # or a workspace would wait for an answer to “Save changes?”
    window.open_paths([file])
    _wait(window, lambda: window.settled and window.bench is not None)
    print(f"opened: {time.perf_counter() - STARTED:.2f}", flush=True)
    _save_picture(window, folder / f"{file.name}.png")


def _test_tab(window: MainWindow, name: str, folder: Path) -> None:
    window.show_tab(name)
    _wait(window, lambda: window.bench is not None)
    bench: AnyBench = window.benches()[name]
    for kind in bench.page_types:
        bench.turn_to(kind.name)
        _wait(window, lambda: bench.settled and bench.page.result is not None)
        player = bench.page.player
        opening_step = player.step
        for step in (0, 1, player.length // 2, player.length - 1, opening_step):
            player.seek(step)
            _wait(window, lambda: bench.settled)
            if not player.caption.text():
                raise StepglassError(
                    msg("Step {step} of “{page}” has no caption.", step=step, page=kind.name)
                )
        _save_picture(window, folder / f"{name}-{kind.name}.png")
        print(f"{name}-{kind.name}: ok", flush=True)


def _wait(window: MainWindow, done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS

    def check_patience() -> None:
        if time.monotonic() > deadline:
            raise StepglassError(
                msg("The “{tab}” tab did not finish in time.", tab=window.tab_name)
            )

    wait_until(window, done, check_patience)


def _save_picture(window: MainWindow, path: Path) -> None:
    buffer = QBuffer()
    window.grab().save(buffer, "PNG")
    with replacing(path) as stream:
        stream.write(buffer.data().data())
