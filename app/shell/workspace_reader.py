"""Reads a workspace or a lesson, and checks all of it before anything on screen is replaced."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.shell.jobs import Job, Worker
from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.workspace import State, load_workspace

if TYPE_CHECKING:
    from app.lectures.scene import Lecture
    from app.shell.window import MainWindow
    from app.shell.workbench import BenchState


@dataclass(frozen=True)
class Contents:
    tab: str
    benches: Mapping[str, "BenchState"]
    lecture: "Lecture | None" = None


def _read(path: Path, is_own: bool, _: Progress) -> State:
    return load_workspace(path, is_own)


class WorkspaceReader:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self.worker = window, Worker(window)

    def load(self, path: Path, loaded: Callable[[Contents], None], is_own: bool = False) -> None:
        check = partial(self._check, path, loaded)
        self.worker.submit(Job(_read, path, is_own), check, self._window.show_error)

    def _check(self, path: Path, loaded: Callable[[Contents], None], state: State) -> None:
        from app.lectures.scene import Lecture

        hosts, tabs, benches = self._window.hosts, state.get("tabs"), self._window.benches()
        try:
            lecture = Lecture.checked(state.get("lesson", {}))
            if not isinstance(tabs, dict) or not {*tabs, *lecture.tabs} <= hosts.keys():
                raise StepglassError(
                    msg("It holds a tab that this version of Stepglass does not have.")
                )
            if unloaded := [name for name in (*tabs, *lecture.tabs) if name not in benches]:
                self._window.show_tab(unloaded[0])
                hosts[unloaded[0]].when_ready(lambda _: self._check(path, loaded, state))
                return
            states = {name: benches[name].read_state(tabs[name]) for name in tabs}
            scenes = [each.read_by(benches[each.tab]) for each in lecture.scenes]
        except StepglassError as error:
            fault = msg("“{name}” cannot be opened. {fault}", name=path.name, fault=error.message)
            self._window.banner.show_error(fault)
        else:
            read = lecture.changed(scenes=scenes) if scenes else None
            loaded(Contents(str(state.get("tab")), states, read))
