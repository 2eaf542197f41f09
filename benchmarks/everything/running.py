"""Takes one case through every way of running it, and gives its raw figures."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.everything import by_api, by_command, by_window
from benchmarks.everything.case import Case
from benchmarks.everything.child import Child
from benchmarks.everything.meters import Stopwatch

WAYS = "api", "peers", "command", "window"
PEER_SECONDS = 4

Record = dict[str, Any]


class Runner:
    """For one area, whose cases share a window."""

    def __init__(self, area: str, folder: Path, ways: list[str], peer_folders: list[str]) -> None:
        self._area, self._folder, self._ways, self._peer_folders = area, folder, ways, peer_folders
        self._python, self._window = Child(), Child()

    def close(self) -> None:
        self._python.close()
        self._window.close()

    def open_tab(self) -> Record:
        def way(record: Record) -> None:
            record["opening"] = self._window.call(by_window.open_tab, self._area)

        return self._record(f"Opening the {self._area.title()} tab", {"window": way})

    def run(self, case: Case) -> Record:
        ways = {way: partial(getattr(self, f"_{way}_of"), case) for way in WAYS}
        ways = {way: run for way, run in ways.items() if getattr(case, way)}
        declared = {name: getattr(case, name) for name in ("calls", "one_thread", "quadratic")}
        sizes = {"sizes": case.input.sizes, "unit": case.input.unit}
        return self._record(case.name, ways) | declared | sizes

    def _record(self, name: str, ways: dict[str, Callable[[Record], None]]) -> Record:
        record: Record = {"area": self._area, "name": name, "failures": {}, "spent": {}}
        for way in (each for each in ways if each in self._ways):
            watch = Stopwatch()
            try:
                ways[way](record)
            except Exception as error:  # the other cases must still be measured
                record["failures"][way] = str(error).strip() or repr(error)
            record["spent"][way] = watch.read()["seconds"]
        return record

    def _files(self, case: Case) -> list[Path]:
        return [case.input.file(self._folder, size) for size in case.input.sizes]

    def _set_up(self, case: Case, peer: str | None, path: Path) -> bool:
        return self._python.call(
            by_api.set_up, self._area, case.name, peer, path, self._peer_folders
        )

    def _api_of(self, case: Case, record: Record) -> None:
        runs = record["api"] = []
        for path in self._files(case):
            self._set_up(case, None, path)
            runs.append(self._python.call(by_api.measure, not runs, case.once))

    def _peers_of(self, case: Case, record: Record) -> None:
        record["peers"] = {}
        for peer in case.peers:
            runs = record["peers"][peer] = []  # left empty by one that is not installed
            for path in self._files(case):
                if not self._set_up(case, peer, path):
                    break
                try:
                    # A cold peer also has its imports and a run to warm up.
                    limit = PEER_SECONDS if runs else 0
                    runs.append(self._python.call(by_api.measure, not runs, seconds=limit))
                except TimeoutError:
                    runs.append({"seconds": PEER_SECONDS, "timed_out": True})
                if len(runs) == 2 and 10 * runs[-1]["seconds"] > PEER_SECONDS:
                    break  # it would only time out

    def _command_of(self, case: Case, record: Record) -> None:
        runs = record["command"] = []
        for path in self._files(case):
            runs.append(by_command.measure(case.command, path))

    def _window_of(self, case: Case, record: Record) -> None:
        call, visit = self._window.call, case.window
        record["turning"] = call(by_window.turn_to, self._area, visit)
        runs = record["window"] = []
        for path in self._files(case):
            runs.append(call(by_window.measure, visit, path))
        record["cancel"] = call(by_window.cancel, visit, path, runs[-1]["silent_after"])
