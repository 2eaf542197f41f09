"""The one dialog for figures, steps, handouts and web pages, with a live preview."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLayout, QPushButton, QWidget

from app.figures.export import Exporter, Product, Runner
from app.figures.preview import Preview
from app.figures.products import check_destination
from app.figures.settings import Style
from app.figures.studio import Studio
from app.shell import dialogs, preferences, theme
from app.shell.tasks import Task
from app.widgets.basics import Chooser, button, column, label, plain_tip, row
from app.widgets.busy import BusyIndicator
from app.widgets.fields import SwitchField
from app.widgets.number_field import NumberField
from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, tr
from engine.core.parameters import Parameters

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_MS_BEFORE_PREVIEW = 80
_SIDE_LETTERS = 32


def theme_on_show() -> str:
    return {theme.DARK: "dark", theme.CONTRAST: "contrast"}.get(theme.colours(), "light")


def recalled_style(name: str, usual: Style) -> Style:
    """As it was last saved under this name, or else in the window's theme."""
    usual = usual.changed(theme=theme_on_show())
    with suppress(ValueError, TypeError):  # none yet, or edited by hand
        return usual.changed(**json.loads(preferences.recall(f"{name} style")))
    return usual


class Choice(QWidget):
    """Unlike a form's, always under its label, so that the dialog's lists line up."""

    chosen = Signal(object)

    def __init__(self, title: Message, choices: Mapping[str, object]) -> None:
        super().__init__()
        self.box = Chooser(title)
        for value, text in choices.items():
            self.box.addItem(str(text), value)
        self.box.activated.connect(lambda: self.chosen.emit(self.box.currentData()))
        column(self, label(str(title)), self.box, spacing=theme.TIGHT)

    def show_value(self, value: str) -> None:
        self.box.setCurrentIndex(self.box.findData(value))


class ExportDialog(QDialog):
    """A subclass lays out its fields, poses the preview, and says what is saved."""

    name: str  # under which its style is remembered
    formats: Mapping[str, Message]  # by suffix

    def __init__(self, window: "MainWindow", title: Message, style: Style) -> None:
        super().__init__(window)
        self.setWindowTitle(str(title))
        self.look, self.suffix = style, next(iter(self.formats))
        self.fields: dict[str, Any] = {}
        self._main, self._title, self._path = window, title, Path()
        self.exporter, self.previewer = Exporter(self), Runner(self)
        self.preview, self.note = Preview(), label(role="muted", wrap=True)
        self.fault = label(role="warning", wrap=True)
        self.fault.hide()
        self.busy = BusyIndicator(self.exporter.worker, self.exporter.worker.cancel)
        self.save_button = button(msg("Save…"), self._save, role="primary")
        self.close_button = button(msg("Close"), self.reject)
        for each in (self.save_button, self.close_button, self.busy.cancel_button):
            each.setAutoDefault(False)  # Enter in a number's box only takes the number
        self._side, self._below = QWidget(), QWidget()
        self._delay = QTimer(self, singleShot=True, interval=_MS_BEFORE_PREVIEW)
        self._delay.timeout.connect(lambda: self.previewer.start(self._show_preview()))
        self.previewer.failed.connect(self.show_fault)
        self.exporter.failed.connect(self.show_fault)
        self.exporter.done.connect(self._saved)
        self.exporter.worker.busy_changed.connect(self._follow_export)
        self.finished.connect(self._tidy_up)

    def stem(self) -> str:
        raise NotImplementedError

    def pose(self) -> Task:
        raise NotImplementedError

    def product(self, path: Path) -> Product[Any]:
        raise NotImplementedError

    def summary(self) -> str:
        """Raises `StepglassError` if the fields do not go together."""
        return ""

    def lay_out(self, side: Sequence[QWidget | QLayout], below: Sequence[QWidget] = ()) -> None:
        column(self._side, *side, ..., spacing=theme.MEDIUM)
        self._side.setFixedWidth(_SIDE_LETTERS * self.fontMetrics().horizontalAdvance("0"))
        row(self._below, *below, spacing=theme.WIDE)
        self._below.setVisible(bool(below))
        picture = column(None, self.preview, self._below)
        picture.setStretch(0, 1)
        words = column(None, self.note, self.fault, spacing=0)
        foot = row(None, words, self.busy, self.save_button, self.close_button)
        foot.setStretch(0, 1)
        body = row(None, picture, self._side, spacing=theme.LARGE)
        column(self, body, foot, spacing=theme.MEDIUM, margin=theme.LARGE).setStretch(0, 1)
        self.resize((self._main.size() * 0.8).boundedTo(self.screen().availableSize()))
        self.save_button.setFocus()
        self.studio = Studio(self._main)
        self.refresh()

    def field(self, owner: str, name: str, choices: Mapping[str, object] | None = None) -> Any:
        """For one setting of the parameters in the attribute `owner`."""
        values: Parameters = getattr(self, owner)
        setting = next(each for each in values.described() if each.name == name)
        made: Any
        if setting.ask.choices:
            made = Choice(setting.ask.label, choices or setting.ask.choices)
        else:
            made = SwitchField(setting) if setting.kind is bool else NumberField(setting)
        made.setToolTip(plain_tip(setting.ask.help))
        made.show_value(getattr(values, name))
        made.chosen.connect(partial(self.change, owner, name))
        self.fields[name] = made
        return made

    def change(self, owner: str, name: str, value: object, _: object = None) -> None:
        setattr(self, owner, getattr(self, owner).changed(**{name: value}))
        self.fields[name].show_value(value)
        self.refresh()

    def refresh(self) -> None:
        self.previewer.stop()
        try:
            self.note.setText(self.summary())
        except StepglassError as error:
            self._delay.stop()
            self.show_fault(error)
            self.save_button.setEnabled(False)
            return
        self.fault.hide()
        self.note.show()
        self.save_button.setEnabled(True)
        self._delay.start()

    @property
    def settled(self) -> bool:
        is_busy = self._delay.isActive() or self.previewer.task or self.exporter.worker.progress
        return not is_busy

    def show_fault(self, error: StepglassError) -> None:
        self.fault.setText(str(error.message))
        self.fault.show()
        self.note.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(
            focused, QPushButton
        ):
            focused.click()
        else:
            super().keyPressEvent(event)

    def _show_preview(self) -> Task:
        yield from self.pose()
        easel = self.studio.easel
        self.preview.show_picture(easel.picture(self.preview.shrink_for(easel.look)))
        self.fields["type_size"].box.show_automatic(self.look.type_size or round(easel.points))
        if self.look.type_size and round(easel.points) < self.look.type_size:
            shrunk = tr("Type larger than {points:.0f} pt would not fit.", points=easel.points)
            self.note.setText(f"{self.summary()} {shrunk}".strip())

    def _save(self) -> None:
        chosen_first = sorted(self.formats, key=lambda suffix: suffix != self.suffix)
        kinds = {str(self.formats[suffix]): suffix for suffix in chosen_first}
        path = dialogs.ask_where_to_save(self, self._title, self.stem(), kinds)
        if path is None:
            return
        try:
            check_destination(self._main, path, self.formats)
        except StepglassError as error:
            self.show_fault(error)
            return
        self.refresh()
        self._delay.stop()
        self._path = path
        self.exporter.start(self.product(path))

    def _follow_export(self) -> None:
        is_idle = self.exporter.worker.progress is None
        for each in (self._side, self._below, self.save_button):
            each.setEnabled(is_idle)
        (self.save_button if is_idle else self.close_button).setFocus()

    def _saved(self) -> None:
        kept = self.look.model_dump_json(exclude={"view"})
        preferences.remember(f"{self.name} style", kept)
        self.accept()
        self._main.banner.show_notice(msg("Saved “{name}”.", name=self._path.name))

    def _tidy_up(self) -> None:
        self._delay.stop()
        self.previewer.stop()
        self.exporter.worker.stop()
        self.studio.close()
        self.deleteLater()
