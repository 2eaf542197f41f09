"""A tab: one document with its undo history, one worker, and the pages that show the results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, QVariantAnimation, Signal
from PySide6.QtWidgets import QMenu, QWidget

from app.shell import preferences
from app.shell.bench_layout import BenchLayout
from app.shell.bench_state import BenchState, Moment
from app.shell.collector import exempt_what_exists
from app.shell.history import History
from app.shell.jobs import Job, Worker
from app.shell.loading import paint_then_work
from app.shell.page import Page
from app.shell.shelf import Finished, Shelf
from app.widgets.banner import Banner
from app.widgets.busy import BusyIndicator
from app.widgets.method_form import AnyForm, form_for
from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.parameters import Parameters
from engine.core.sources import Source

Document = TypeVar("Document", bound=Parameters)
Selection = TypeVar("Selection", bound=Parameters)


@dataclass(frozen=True)
class Export:
    title: Message
    start: Callable[[], None]
    of_what_is_shown: bool = True


class Workbench(QWidget, Generic[Document, Selection]):
    """Edits make a new document and can be undone. The selection is shared by all pages."""

    document_type: ClassVar[type[Parameters]]  # its defaults are the sample
    selection_type: ClassVar[type[Parameters]]
    page_types: ClassVar[Sequence[type[Page[Any, Any]]]]

    edited = Signal()
    handed_over = Signal(str, object)  # the name of another tab, and a `Source` for it

    def __init__(self, parent: QWidget, banner: Banner) -> None:
        super().__init__(parent)
        self.banner = banner
        self.worker, self.export_worker = Worker(self), Worker(self)
        self.opener = Worker(self)  # for what must be done before there is an edit to make
        self.history: History[Document] = History(self.sample())
        self.selection: Selection = self.selection_type()  # type: ignore[assignment]
        self.pages: dict[str, Page[Any, Any]] = {}
        self.forms: dict[str, AnyForm] = {}
        self.busy = BusyIndicator(self.worker, self._cancel)
        self.export_busy = BusyIndicator(self.export_worker, self.export_worker.cancel)
        titles = [page.title for page in self.page_types]
        self.panels = BenchLayout(self, titles, [self.busy, self.export_busy])
        self.panels.page_tabs.currentChanged.connect(self._turn_to_current_page)
        self.panels.export_menu.aboutToShow.connect(
            lambda: self.fill_export_menu(self.panels.export_menu)
        )
        self.shelf = Shelf()
        self._running: Job[Any] | None = None
        self._before_trial: tuple[History[Document], Selection] | None = None
        self._opening: Sequence[Path] = ()
        self._wanted_steps: dict[str, int] = {}

    # What a subclass fills in.

    def open_paths(self, paths: Sequence[Path]) -> None:
        raise NotImplementedError

    def open_pasted(self, source: Source) -> None:
        raise NotImplementedError

    def exports(self) -> list[Export]:
        return []

    def show_document(self) -> None:
        """Bring the input panel up to date."""

    @property
    def is_live(self) -> bool:
        """It follows a camera, so there is always a job under way."""
        return False

    @property
    def is_at_long_work(self) -> bool:
        """Of a kind that would be lost with the window, and not merely begun again."""
        return self.export_worker.progress is not None

    @property
    def shows_a_page(self) -> bool:
        return True

    @property
    def imposed_method(self) -> str | None:
        """One that came with an opened file, and overrides the settings."""
        return None

    def for_own_method(self) -> dict[str, Any]:
        """Changes that put such a file away."""
        return {}

    def document_on_show(self) -> Document:
        """Without the inputs that the page on show does not use, since a scene is shared."""
        return self.document

    def job_finished(self, result: Any) -> None:
        """Called when the page on show has taken a new result, before it is painted."""

    def job_failed(self, error: StepglassError) -> None:
        self.banner.show_error(error.message, about=self.worker)

    # The document.

    @classmethod
    def sample(cls) -> Document:
        return cls.document_type()  # type: ignore[return-value]

    @property
    def document(self) -> Document:
        return self.history.document

    def edit(self, label: Message, gesture: object = None, **changes: Any) -> None:
        self._before_trial = None
        self.history.push(self.document.changed(**changes), label, gesture)
        self.catch_up()

    def try_edit(self, label: Message, opening: Sequence[Path] = (), **changes: Any) -> None:
        """An edit that is taken back if its job fails, such as opening a broken file."""
        self.banner.dismiss_error()
        before = self._before_trial or (self.history.copy(), self.selection)
        self.history.push(self.document.changed(**changes), label)
        self._before_trial, self._opening = before, opening
        self.catch_up()

    def keep_trial(self) -> None:
        if self._before_trial is not None:
            self._before_trial = None
            for path in self._opening:
                preferences.note_recent(path)

    def undo(self) -> None:
        self._before_trial = None
        self.history.undo()
        self.catch_up()

    def redo(self) -> None:
        self._before_trial = None
        self.history.redo()
        self.catch_up()

    def select(self, **changes: Any) -> None:
        self.selection = self.selection.changed(**changes)
        if self.page.result is not None:
            self.page.show_selection()

    def catch_up(self) -> None:
        """Make everything on screen follow the document."""
        for field, form in self.forms.items():
            form.show_values(getattr(self.document, field))
        self.show_document()
        self.refresh()
        self.edited.emit()

    # Pages and their jobs.

    @classmethod
    def page_names(cls) -> list[str]:
        return [each.name for each in cls.page_types]

    @property
    def page(self) -> Page[Any, Any]:
        """The page on show. Pages are built when first turned to."""
        kind = self.page_types[self.panels.page_tabs.currentIndex()]
        if kind.name not in self.pages:
            self.pages[kind.name] = kind(self)
            if kind.settings_field is not None and kind.settings_field not in self.forms:
                self._add_form(kind.settings_field)
        return self.pages[kind.name]

    def turn_to(self, name: str, step: int | None = None) -> None:
        self.panels.page_tabs.setCurrentIndex(self.page_names().index(name))
        if step is not None and self.page.result is None:
            self._wanted_steps[name] = step
        elif step is not None:
            self._wanted_steps.pop(name, None)  # a workspace's step would override it
            self.page.player.go_to(step)

    def turn_by(self, pages: int) -> None:
        tabs = self.panels.page_tabs
        tabs.setCurrentIndex((tabs.currentIndex() + pages) % tabs.count())

    @property
    def settled(self) -> bool:
        if self.worker.progress is not None or not self.updatesEnabled():
            return False  # without the searches below, which would take the GIL from the job
        moving = (
            each.state() == each.State.Running for each in self.findChildren(QVariantAnimation)
        )
        return not any(moving) and all(each.progress is None for each in self.findChildren(Worker))

    @property
    def out_of_date(self) -> bool:
        """The last job failed or was cancelled, so the page shows an earlier input or settings."""
        return not self.panels.stale_note.isHidden()

    def show_error(self, error: StepglassError) -> None:
        self.banner.show_error(error.message)

    def focusNextPrevChild(self, forward: bool) -> bool:
        self.panels.order_tab_stops()
        return super().focusNextPrevChild(forward)

    def refresh(self) -> None:
        """Show the result that the page on show asks for, computing it if need be."""
        self.page.show_document()
        job = self.page.job()
        if found := self.shelf.find(job):
            self.worker.cancel()
            (self._show if found is self.shelf.latest else self._finished)(*found)
        elif job != self._running or self.worker.progress is None:
            self._running = job
            self.worker.submit(job, partial(self._finished, job), self._failed)

    def drop_hidden_pages(self) -> None:
        """They are built again on demand. Until then they would keep an old input in memory."""
        if self.shelf.kept:
            return  # a lesson holds its inputs anyway, and must not wait for a page
        for name, page in list(self.pages.items()):
            if page is not self.page:
                del self.pages[name]
                for widget in (page, page.why, page.player, page.side):
                    widget.deleteLater()

    def _add_form(self, field: str) -> None:
        form = self.forms[field] = form_for(
            getattr(self.document, field), getattr(self.sample(), field)
        )
        form.edited.connect(
            lambda values, label, gesture: self.edit(label, gesture, **{field: values})
        )
        form.refused.connect(self.show_error)

    def show_current_page(self) -> None:
        self.panels.show_page(self.page, self.forms.get(self.page.settings_field or ""))

    def _pause_players(self) -> None:
        for page in self.pages.values():
            page.player.pause()

    def _turn_to_current_page(self) -> None:
        self._pause_players()
        built = len(self.pages)
        self.show_current_page()
        if len(self.pages) > built:
            paint_then_work(self, self.worker)
        self.refresh()

    def _finished(self, job: Job[Any], result: Any) -> None:
        if self.shelf.latest is None:
            exempt_what_exists()
        self.shelf.latest = Finished(job, result)
        self._show(job, result)
        self.job_finished(result)

    def _show(self, job: Job[Any], result: Any) -> None:
        page = self.page
        self.banner.withdraw(about=self.worker)
        self.panels.stale_note.hide()
        self.keep_trial()
        if job != page.shown_job:
            page.take_result(job, result)
        page.show_selection()
        if page.name in self._wanted_steps:
            page.player.seek(self._wanted_steps.pop(page.name))

    def _failed(self, error: StepglassError) -> None:
        if self._take_back_trial():
            self.show_error(error)
        else:
            self.panels.show_staleness(self.page.result is not None)
            self.job_failed(error)

    def _take_back_trial(self) -> bool:
        if self._before_trial is None:
            return False
        (self.history, self.selection), self._before_trial = self._before_trial, None
        self.catch_up()
        return True

    def _cancel(self) -> None:
        self.worker.cancel()
        if not self._take_back_trial():
            self.panels.show_staleness(self.page.result is not None)
            self.banner.show_notice(
                msg("Cancelled. What you see is the last result that was finished."),
                [(msg("Run again"), self.refresh)],
                about=self.worker,
            )

    # Exports and workspaces.

    def run_export(self, job: Job[Message]) -> None:
        """The job returns what to tell the user. Later edits leave it running."""
        self.export_worker.submit(job, self.banner.show_notice, self.show_error)

    def fill_export_menu(self, menu: QMenu) -> None:
        menu.clear()
        for export in self.exports():
            action = menu.addAction(str(export.title), export.start)
            action.setEnabled(
                self.export_worker.progress is None
                and not (export.of_what_is_shown and self.out_of_date)
            )

    def state(self) -> BenchState:
        steps = {
            name: page.player.step for name, page in self.pages.items() if page.result is not None
        }
        return BenchState(
            document=self.document,
            selection=self.selection,
            page=self.page.name,
            steps=steps | self._wanted_steps,
        )

    def restore(self, state: BenchState | None = None) -> None:
        """Start again, from a saved state or from the sample."""
        self.history = History(state.document if state else self.sample())
        self.selection = state.selection if state else self.selection_type()  # type: ignore[assignment]
        self._wanted_steps, self._before_trial = dict(state.steps) if state else {}, None
        names = self.page_names()
        self.turn_to(state.page if state and state.page in names else names[0])
        self._turn_to_current_page()
        self.catch_up()

    def bring_back(self, moment: Moment) -> None:
        """An earlier moment, as an edit that can be undone."""
        self.banner.dismiss_error()
        self.history.push(moment.document, msg("Show scene"))
        self.selection, self._wanted_steps, self._before_trial = moment.selection, {}, None
        with QSignalBlocker(self.panels.page_tabs):
            self.panels.page_tabs.setCurrentIndex(self.page_names().index(moment.page))
        self._pause_players()
        self.show_current_page()
        self.catch_up()

    def stop(self) -> None:
        self._pause_players()
        for worker in self.findChildren(Worker):
            worker.stop()
