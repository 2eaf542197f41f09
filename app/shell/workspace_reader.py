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
from engine.core.workspace import State, load_workspace, network_shares

if TYPE_CHECKING:
    from app.lectures.scene import Lecture
    from app.shell.bench_state import BenchState
    from app.shell.window import MainWindow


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
        go_on = partial(self._check if is_own else self._ask_about_network, path, loaded)
        self.worker.submit(Job(_read, path, is_own), go_on, self._window.show_error)

    def _ask_about_network(
        self, path: Path, loaded: Callable[[Contents], None], state: State
    ) -> None:
        """Windows sends the user's sign-in to any computer whose file is merely looked for."""
        go_on = partial(self._check, path, loaded, state)
        if not (places := network_shares(state)):
            go_on()
            return
        self._window.banner.show_notice(
            msg(
                "“{name}” needs files from another computer, in {places}. Open it only if you "
                "know that place.",
                name=path.name,
                places=", ".join(places),
            ),
            [(msg("Open it"), go_on)],
        )

    def _check(self, path: Path, loaded: Callable[[Contents], None], state: State) -> None:
        from app.lectures.scene import Lecture
        from app.shell.bench_state import BenchState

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
            states = {name: BenchState.checked(tabs[name]).read_by(benches[name]) for name in tabs}
            scenes = [each.read_by(benches[each.tab]) for each in lecture.scenes]
        except StepglassError as error:
            fault = msg("“{name}” cannot be opened. {fault}", name=path.name, fault=error.message)
            self._window.banner.show_error(fault)
        else:
            read = lecture.changed(scenes=scenes) if scenes else None
            loaded(Contents(str(state.get("tab")), states, read))
