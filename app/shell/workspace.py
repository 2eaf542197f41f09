"""The open workspace: what has changed, saving it, opening another, and recovery."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from app.shell import dialogs, preferences
from app.shell.autosave import Autosave, Claim, claim_orphan
from app.shell.jobs import Job, Worker
from engine.core.errors import StepglassError
from engine.core.messages import counted, msg, tr
from engine.core.progress import Progress
from engine.core.workspace import SUFFIX, State, load_workspace, save_workspace

if TYPE_CHECKING:
    from app.shell.window import MainWindow
    from app.shell.workbench import BenchState


@dataclass(frozen=True)
class _Contents:
    tab: str
    benches: Mapping[str, "BenchState"]


def _read(path: Path, _: Progress) -> State:
    return load_workspace(path)


class Workspace(QObject):
    changed = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.path: Path | None = None
        self._window = window
        self._saved: dict[str, Any] = {}  # each tab's document as the file has it
        self._reader, self._writer = Worker(self), Worker(self)
        self._autosave = Autosave(self, self._state)
        self._autosave.failed.connect(self._autosave_failed)
        self._orphan: Claim | None = None
        for host in window.hosts.values():
            host.edited.connect(self._edited)

    @property
    def modified(self) -> bool:
        return any(
            bench.document != (self._saved.get(name) or bench.sample())
            for name, bench in self._window.benches().items()
        )

    @property
    def settled(self) -> bool:
        return self._reader.progress is None and self._writer.progress is None

    def once_safe(self, go_on: Callable[[], object]) -> None:
        """Do something that drops the present work, after offering to save it."""
        if self._writer.progress is not None:  # let a save that is under way finish first
            QTimer.singleShot(50, self, partial(self.once_safe, go_on))
            return
        answer = dialogs.ask_to_save(self._window) if self.modified else dialogs.Answer.Discard
        if answer == dialogs.Answer.Save:
            self.save(go_on)
        elif answer == dialogs.Answer.Discard:
            go_on()

    def take_as_saved(self) -> None:
        self._saved = {name: bench.document for name, bench in self._window.benches().items()}

    def new(self) -> None:
        self.once_safe(partial(self._replace, None, _Contents(self._window.tab_name, {})))

    def open(self, path: Path) -> None:
        def loaded(contents: _Contents) -> None:
            preferences.note_recent(path)
            self.once_safe(partial(self._replace, path, contents))

        self._load(path, loaded)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._write(self.path, then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        stem = self.path.stem if self.path else tr("My workspace")
        path = dialogs.ask_where_to_save(
            self._window, msg("Save workspace"), stem, {tr("Stepglass workspace"): SUFFIX}
        )
        if path is None:
            return
        if path.suffix.lower() == SUFFIX:
            self._write(path, then)
        else:  # or it would not open again, and a slip could replace an input
            fault = msg("Nothing was saved: end the name “{name}” with .stepglass.", name=path.name)
            self._window.banner.show_error(fault)

    def offer_recovery(self) -> None:
        self._orphan = orphan = claim_orphan()
        if orphan is not None:
            self._window.banner.show_notice(
                msg("Stepglass did not close properly last time. Your unsaved work was kept."),
                [
                    (msg("Restore it"), partial(self._recover, orphan)),
                    (msg("Discard it"), partial(self._drop, orphan)),
                ],
            )

    def stop(self) -> None:
        self._reader.stop()
        self._writer.stop()
        self._autosave.stop()
        if self._orphan is not None:
            self._orphan.release()  # unanswered, so it is offered again next time

    def _load(self, path: Path, loaded: Callable[[_Contents], None]) -> None:
        """Everything is read and checked before anything on screen is replaced."""

        def check(state: State) -> None:
            hosts, tabs = self._window.hosts, state.get("tabs")
            try:
                if not isinstance(tabs, dict) or not tabs.keys() <= hosts.keys():
                    raise StepglassError(
                        msg("It holds a tab that this version of Stepglass does not have.")
                    )
                if unloaded := [name for name in tabs if hosts[name].bench is None]:
                    self._window.show_tab(unloaded[0])
                    hosts[unloaded[0]].when_ready(lambda _: check(state))
                    return
                benches = {
                    name: self._window.benches()[name].read_state(tabs[name]) for name in tabs
                }
            except StepglassError as error:
                fault = msg(
                    "“{name}” cannot be opened. {fault}", name=path.name, fault=error.message
                )
                self._window.banner.show_error(fault)
            else:
                loaded(_Contents(str(state.get("tab")), benches))

        self._reader.submit(Job(_read, path), check, self._window.show_error)

    def _state(self) -> State:
        tabs = {name: bench.state().as_state() for name, bench in self._window.benches().items()}
        return {"tab": self._window.tab_name, "tabs": tabs}

    def _edited(self) -> None:
        if self.modified:
            self._autosave.soon()
        else:
            self._autosave.discard()
        self.changed.emit()

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        documents = {name: bench.document for name, bench in self._window.benches().items()}

        def written(linked: int) -> None:
            self.path, self._saved = path, documents
            preferences.note_recent(path)
            self._edited()
            notice = msg("Saved “{name}”.", name=path.name)
            if linked:
                notice = counted(
                    "Saved “{name}”. It names {n:,} large or missing input by its place on this "
                    "computer, so leave that file where it is.",
                    "Saved “{name}”. It names {n:,} large or missing inputs by their place on "
                    "this computer, so leave those files where they are.",
                    linked,
                    name=path.name,
                )
            self._window.banner.show_notice(notice)
            if then is not None:
                then()

        self._writer.submit(
            Job(save_workspace, path, self._state()), written, self._window.show_error
        )

    def _replace(self, path: Path | None, contents: _Contents, saved: bool = True) -> None:
        self.path = path
        self._saved = {name: state.document for name, state in contents.benches.items() if saved}
        for name, bench in self._window.benches().items():
            bench.restore(contents.benches.get(name))
        self._window.show_tab(contents.tab)
        self.changed.emit()

    def _recover(self, orphan: Claim) -> None:
        def adopt(contents: _Contents) -> None:
            self._replace(None, contents, saved=False)
            self._autosave.adopt(orphan)
            self._orphan = None

        self._load(orphan.path, lambda contents: self.once_safe(partial(adopt, contents)))

    def _drop(self, orphan: Claim) -> None:
        orphan.path.unlink(missing_ok=True)
        orphan.release()
        self.offer_recovery()

    def _autosave_failed(self, why: object) -> None:
        self._window.banner.show_error(msg("Your work could not be autosaved. {why}", why=why))
