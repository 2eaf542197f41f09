"""The open workspace and lesson: what has changed, saving, opening others, and recovery."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from app.shell import dialogs, preferences
from app.shell.autosave import Autosave, Claim, claim_orphan, sweep
from app.shell.jobs import Job, Worker
from app.shell.workspace_reader import Contents, WorkspaceReader
from engine.core.messages import Message, counted, msg, tr
from engine.core.workspace import SUFFIX, State, save_whole, save_workspace

if TYPE_CHECKING:
    from app.lectures.scene import Lecture
    from app.shell.window import MainWindow


class Workspace(QObject):
    changed = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.path: Path | None = None
        self.lecture_path: Path | None = None
        self._window, self._lecturer = window, window.lecturer
        self._saved_lecture: Lecture | None = None
        self._saved: dict[str, Any] = {}  # each tab's document as the file has it
        self._reader, self._writer = WorkspaceReader(window), Worker(self)
        self._autosave = Autosave(self, self._unsaved_state)
        self._autosave.failed.connect(self._autosave_failed)
        self._orphan: Claim | None = None
        for host in window.hosts.values():
            host.edited.connect(self._edited)
        self._lecturer.edited.connect(self._edited)

    @property
    def modified(self) -> bool:
        return self._lecture_modified or self._tabs_modified

    @property
    def saves_lecture(self) -> bool:
        """Whether Save is about the lesson: it goes first, unless only a tab has changed."""
        return self._lecture_modified or (bool(self._lecturer.scenes) and not self._tabs_modified)

    @property
    def _lecture_modified(self) -> bool:
        return bool(self._lecturer.scenes) and self._lecturer.lecture != self._saved_lecture

    @property
    def _tabs_modified(self) -> bool:
        return any(
            document != (self._saved.get(name) or self._window.benches()[name].sample())
            and not self._lecturer.holds(document)
            for name, document in self._documents().items()
        )

    def _documents(self) -> dict[str, Any]:
        """Work that a scene has set aside counts in place of the scene."""
        shown = {name: bench.document for name, bench in self._window.benches().items()}
        return shown | {
            name: each.document for name, each in self._lecturer.aside.waiting().items()
        }

    @property
    def settled(self) -> bool:
        return self._reader.worker.progress is None and self._writer.progress is None

    def once_safe(self, go_on: Callable[[], object]) -> None:
        """Do something that drops the present work, after offering to save it."""
        if self._writer.progress is not None:  # let a save that is under way finish first
            QTimer.singleShot(50, self, partial(self.once_safe, go_on))
            return

        def ask_about_tabs() -> None:
            question = msg("Save your inputs and settings as a workspace?")
            self._offer_saving(self._tabs_modified, question, self._save_tabs, go_on)

        self._ask_about_lecture(ask_about_tabs)

    def take_as_saved(self) -> None:
        self._saved = self._documents()
        self._saved_lecture = self._lecturer.lecture

    def take_lecture_as_saved(self) -> None:
        self._saved_lecture = self._lecturer.lecture
        self._edited()

    def new(self, then: Callable[[], object] = lambda: None) -> None:
        def clear() -> None:
            self._replace(None, Contents(self._window.tab_name, {}))
            then()

        self.once_safe(clear)

    def close_lecture(self) -> None:
        def close() -> None:
            for name in self._lecturer.aside.waiting():
                self._lecturer.aside.bring_back(name)
            for name, bench in self._window.benches().items():
                if self._lecturer.holds(bench.document):  # no work of the user's to ask about
                    self._saved[name] = bench.document
            self.lecture_path = None
            self._lecturer.open(None)

        self._ask_about_lecture(close)

    def open(self, path: Path) -> None:
        def loaded(contents: Contents) -> None:
            preferences.note_recent(path)
            self.once_safe(partial(self._replace, path, contents))

        self._reader.load(path, loaded)

    def take_over(self, other: "Workspace", then: Callable[[], object]) -> None:
        """Carries on the work of another window."""
        hosts, old = self._window.hosts, other._window
        if waiting := [name for name in old.benches() if hosts[name].bench is None]:
            hosts[waiting[0]].when_ready(lambda _: self.take_over(other, then))
            return
        states = {name: bench.state() for name, bench in old.benches().items()}
        self._replace(other.path, Contents(old.tab_name, states))
        for name, bench in old.benches().items():
            self._window.benches()[name].history = bench.history
        self._saved, self._saved_lecture = other._saved, other._saved_lecture
        self.lecture_path = other.lecture_path
        self._lecturer.take_over(old.lecturer, is_edited=other._lecture_modified)
        self._edited()
        then()

    def save(self) -> None:
        (self.save_lecture if self.saves_lecture else self._save_tabs)()

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        stem = self.path.stem if self.path else tr("My workspace")
        if path := self._ask_where(msg("Save workspace"), stem, tr("Stepglass workspace")):
            self._write(path, then)

    def save_lecture(self, then: Callable[[], object] | None = None) -> None:
        if self.lecture_path is None:
            self.save_lecture_as(then)
        else:
            self._write_lecture(self.lecture_path, then)

    def save_lecture_as(self, then: Callable[[], object] | None = None) -> None:
        stem = self.lecture_path.stem if self.lecture_path else self._lecturer.file_stem
        if path := self._ask_where(msg("Save lesson"), stem, tr("Stepglass lesson")):
            self._write_lecture(path, then)

    def offer_recovery(self) -> None:
        sweep()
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
        self._reader.worker.stop()
        self._writer.stop()
        self._autosave.stop()
        if self._orphan is not None:
            self._orphan.release()  # unanswered, so it is offered again next time

    def _ask_about_lecture(self, go_on: Callable[[], object]) -> None:
        self._offer_saving(
            self._lecture_modified, msg("Save the lesson?"), self.save_lecture, go_on
        )

    def _offer_saving(
        self,
        is_modified: bool,
        question: Message,
        save: Callable[[Callable[[], object]], None],
        go_on: Callable[[], object],
    ) -> None:
        answers = dialogs.Answer
        answer = dialogs.ask_to_save(self._window, question) if is_modified else answers.Discard
        if answer == answers.Save:
            save(go_on)
        elif answer == answers.Discard:
            go_on()

    def _save_tabs(self, then: Callable[[], object] | None = None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._write(self.path, then)

    def _ask_where(self, title: Message, stem: str, kind: str) -> Path | None:
        path = dialogs.ask_where_to_save(self._window, title, stem, {kind: SUFFIX})
        if path is None or path.suffix.lower() == SUFFIX:
            return path
        # It would not open again, and a slip could replace an input.
        fault = msg("Nothing was saved: end the name “{name}” with .stepglass.", name=path.name)
        self._window.banner.show_error(fault)
        return None

    def tabs_state(self) -> State:
        states = {name: bench.state() for name, bench in self._window.benches().items()}
        states |= self._lecturer.aside.waiting()
        tabs = {name: state.as_state() for name, state in states.items()}
        return {"tab": self._window.tab_name, "tabs": tabs}

    def lecture_state(self) -> State:
        """The scenes alone: what else is open in the tabs is not for the students."""
        lecture = self._lecturer.lecture
        assert lecture is not None
        return {"tab": "start", "tabs": {}, "lesson": lecture.as_state()}

    def _unsaved_state(self) -> State:
        return (self.lecture_state() if self._lecture_modified else {}) | self.tabs_state()

    def _edited(self) -> None:
        if self.modified:
            self._autosave.soon()
        else:
            self._autosave.discard()
        self.changed.emit()

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        documents = self._documents()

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
            Job(save_workspace, path, self.tabs_state()), written, self._window.show_error
        )

    def _write_lecture(self, path: Path, then: Callable[[], object] | None) -> None:
        lecture = self._lecturer.lecture

        def written(_: None) -> None:
            self.lecture_path, self._saved_lecture = path, lecture
            preferences.note_recent(path)
            self._edited()
            self._window.banner.show_notice(
                msg("Saved “{name}”, with the inputs of all its scenes.", name=path.name)
            )
            if then is not None:
                then()

        self._writer.submit(
            Job(save_whole, path, self.lecture_state()), written, self._window.show_error
        )

    def _replace(self, path: Path | None, contents: Contents, saved: bool = True) -> None:
        self.path, self.lecture_path = (None, path) if contents.lecture else (path, None)
        self._saved_lecture = contents.lecture if saved else None
        self._saved = {name: state.document for name, state in contents.benches.items() if saved}
        for name, bench in self._window.benches().items():
            bench.restore(contents.benches.get(name))
        self._window.show_tab(contents.tab)
        self._lecturer.open(contents.lecture, keeps_tabs=bool(contents.benches))
        self.changed.emit()

    def _recover(self, orphan: Claim) -> None:
        def adopt(contents: Contents) -> None:
            self._replace(None, contents, saved=False)
            self._autosave.adopt(orphan)
            self._orphan = None

        self._reader.load(
            orphan.path, lambda contents: self.once_safe(partial(adopt, contents)), is_own=True
        )

    def _drop(self, orphan: Claim) -> None:
        orphan.path.unlink(missing_ok=True)
        orphan.release()
        self.offer_recovery()

    def _autosave_failed(self, why: object) -> None:
        self._window.banner.show_error(msg("Your work could not be autosaved. {why}", why=why))
