"""A window beside the main one, to list, reorder and edit a lesson's scenes."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, QRect, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QPixmap
from PySide6.QtWidgets import (
    QAbstractItemView,
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from app.lectures.moments import add_moment
from app.lectures.pins import fill_pin_menu
from app.lectures.scene import LONGEST_NOTES, LONGEST_TITLE, Lecture, Scene
from app.shell import theme
from app.shell.history import History
from app.widgets.basics import button, column, icon_button, label, row, switch
from app.widgets.fields import TextBox
from app.widgets.icons import icon
from engine.core.messages import Message, counted, msg, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_THUMBNAIL = QSize(64, 40)
_CLICKS_FOR_ALL = 40  # a longer trace gets a stride
_STEP_FIELDS = {"first": msg("First step"), "last": msg("Last step"), "stride": msg("Stride")}


class Editor(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window, Qt.WindowType.Tool)
        self.setWindowTitle(tr("Scenes"))
        self._window, self._lecturer = window, window.lecturer
        self._listed: tuple[Scene, ...] = ()
        self.lecture_title = TextBox(msg("Title of the lesson"), tr("Title of the lesson"))
        self.lecture_title.setMaxLength(LONGEST_TITLE)
        self.lecture_title.textEdited.connect(self._rename)
        self.save_button = button(msg("Save lesson"), window.workspace.save_lecture, role="primary")
        closing = row(
            None,
            button(msg("Add this moment"), window.add_moment, icon("plus")),
            ...,
            self.save_button,
            button(msg("Close"), self.close),
        )
        parts = (self.lecture_title, self._scene_list(), self._scene_form(), closing)
        layout = column(self, *parts, margin=theme.MEDIUM)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        undo, redo = partial(self._travel, History.undo), partial(self._travel, History.redo)
        keys: dict[str, Callable[[], object]]
        keys = {"Ctrl+Z": undo, "Ctrl+Y": redo, "Ctrl+Shift+Z": redo, "Esc": self.close}
        self._keys = {QKeySequence(key): run for key, run in keys.items()}
        self._lecturer.moved.connect(self.follow)
        # Over the Why panel, so that the pictures and the settings stay in view.
        page = QRect(window.tabs.mapToGlobal(QPoint()), window.tabs.size())
        room = (page & window.screen().availableGeometry()).adjusted(0, 0, -theme.SMALL, 0)
        self.resize(self.minimumSizeHint().width(), room.height() - 4 * theme.WIDE)
        self.move(room.right() - self.width(), room.top())

    def _scene_list(self) -> QWidget:
        self.scenes = QListWidget()
        self.scenes.setAccessibleName(tr("Scenes"))
        self.scenes.setIconSize(_THUMBNAIL)
        self.scenes.setWordWrap(True)
        self.scenes.setProperty("role", "boxed")
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.scenes.currentRowChanged.connect(self._lecturer.show_scene)
        self.scenes.model().rowsMoved.connect(self._dragged)
        self.up_button = icon_button(icon("arrow-up"), msg("Move up"), partial(self._shift, -1))
        self.down_button = icon_button(
            icon("arrow-down"), msg("Move down"), partial(self._shift, 1)
        )
        self.delete_button = icon_button(icon("delete-outline"), msg("Delete scene"), self._delete)
        self.undo_button, self.redo_button = (
            icon_button(icon("undo"), msg("Undo (Ctrl+Z)"), partial(self._travel, History.undo)),
            icon_button(icon("redo"), msg("Redo (Ctrl+Y)"), partial(self._travel, History.redo)),
        )
        tools = (self.up_button, self.down_button, self.delete_button)
        panel = QWidget()
        column(panel, self.scenes, row(None, *tools, ..., self.undo_button, self.redo_button))
        return panel

    def _scene_form(self) -> QWidget:
        self.title = TextBox(msg("Title of the scene"))
        self.title.setMaxLength(LONGEST_TITLE)
        self.title.textEdited.connect(lambda text: self._write("title", text))
        self.notes = QPlainTextEdit(tabChangesFocus=True)
        self.notes.setAccessibleName(tr("Notes"))
        self.notes.setPlaceholderText(tr("What you will say, and what students read at home"))
        self.notes.textChanged.connect(
            lambda: self._write("notes", self.notes.toPlainText()[:LONGEST_NOTES])
        )
        self.steps, steps = {}, QGridLayout()
        for place, (name, title) in enumerate(_STEP_FIELDS.items()):
            box = self.steps[name] = QSpinBox(minimum=1)
            box.setKeyboardTracking(False)
            box.setAccessibleName(str(title))
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            box.valueChanged.connect(partial(self._set_steps, name))
            steps.addWidget(label(str(title)), 0, place)
            steps.addWidget(box, 1, place)
        self.clicks = label(role="muted")
        self.why = switch(
            msg("Present it with the Why panel"),
            msg("The pseudocode and the formula then stand beside the picture."),
            self._show_why,
        )
        pins = button(msg("Pin settings"), icon=icon("pin-outline"), role="menu")
        pins.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(fill_pin_menu, self._window, menu))
        retake = button(msg("Take it again"), partial(add_moment, self._window, True))
        retake.setToolTip(tr("Replace the scene by what is on show now, and keep its words"))
        self._form = QWidget()
        column(
            self._form,
            label(tr("Title of the scene")),
            self.title,
            label(tr("Notes")),
            self.notes,
            steps,
            row(
                None, self.clicks, ..., button(msg("All steps"), self._take_all_steps, role="small")
            ),
            self.why,
            row(None, pins, retake, ...),
            spacing=theme.TIGHT,
        )
        return self._form

    def event(self, event: QEvent) -> bool:
        """Its own Undo, where the main window's would otherwise get the keys."""
        if isinstance(event, QKeyEvent) and (
            run := self._keys.get(QKeySequence(event.keyCombination()))
        ):
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                run()
            return True
        return super().event(event)

    def begin(self, at_title: bool = False) -> None:
        self.show()
        self.follow()
        self.raise_()
        self.activateWindow()
        (self.title if at_title else self.scenes).setFocus()
        if at_title:
            self.title.selectAll()

    def follow(self) -> None:
        lecturer, scene = self._lecturer, self._lecturer.scene
        if lecturer.history is None or lecturer.is_preparing:
            self.hide()
        if self.isHidden() or lecturer.history is None:
            return
        self.lecture_title.show_text(lecturer.history.document.title)
        self._list_scenes()
        self.undo_button.setEnabled(lecturer.history.undo_label is not None)
        self.redo_button.setEnabled(lecturer.history.redo_label is not None)
        self.up_button.setEnabled(lecturer.place > 0)
        self.down_button.setEnabled(lecturer.place + 1 < len(lecturer.scenes))
        for each in (self._form, self.delete_button, self.save_button):
            each.setEnabled(scene is not None)
        if scene is not None:
            self._show_scene(scene)

    def _list_scenes(self) -> None:
        scenes = self._lecturer.scenes
        with QSignalBlocker(self.scenes):
            while self.scenes.count() > len(scenes):
                self.scenes.takeItem(self.scenes.count() - 1)
            for number, scene in enumerate(scenes):
                if number == self.scenes.count():
                    self.scenes.addItem(QListWidgetItem())
                elif number < len(self._listed) and self._listed[number] is scene:
                    continue
                item = self.scenes.item(number)
                item.setText(tr("{number}. {title}", number=number + 1, title=scene.title))
                item.setIcon(_thumbnail(self._lecturer.picture_of(scene)))
            self.scenes.setCurrentRow(self._lecturer.place)
        self._listed = scenes

    def _show_scene(self, scene: Scene) -> None:
        self.title.show_text(scene.title)
        if self.notes.toPlainText() != scene.notes:
            with QSignalBlocker(self.notes):
                self.notes.setPlainText(scene.notes)
        shown = {"first": scene.first + 1, "last": scene.last + 1, "stride": scene.stride}
        for name, box in self.steps.items():
            with QSignalBlocker(box):
                box.setMaximum(max(scene.steps_in_all, shown[name]))
                if box.value() != shown[name]:
                    box.setValue(shown[name])
        self.clicks.setText(
            str(
                counted(
                    "{n:,} step of {steps:,} is shown",
                    "{n:,} steps of {steps:,} are shown",
                    len(scene.steps),
                    steps=scene.steps_in_all,
                )
            )
        )
        self.why.setChecked(scene.why)

    def _rename(self, title: str) -> None:
        self._edit(lambda lecture: lecture.changed(title=title), msg("Title of the lesson"), "name")

    def _write(self, name: str, text: str) -> None:
        self._lecturer.edit_scene(msg("Edit scene"), (name, self._lecturer.place), **{name: text})

    def _show_why(self, shown: bool) -> None:
        self._lecturer.look.why = shown
        self._lecturer.edit_scene(msg("Edit scene"), why=shown)

    def _set_steps(self, name: str, value: int) -> None:
        """The other end gives way, and the page shows the step that was named."""
        scene, bench = self._lecturer.scene, self._window.bench
        assert scene is not None
        step = value - 1
        changes = {
            "first": {"first": step, "last": max(step, scene.last)},
            "last": {"last": step, "first": min(step, scene.first)},
            "stride": {"stride": value},
        }
        self._lecturer.edit_scene(msg("Edit scene"), **changes[name])
        if name != "stride" and bench is not None and self._lecturer.is_on_scene:
            bench.page.player.go_to(step)

    def _take_all_steps(self) -> None:
        if (scene := self._lecturer.scene) is not None:
            last = scene.steps_in_all - 1
            stride = max(scene.stride, last // _CLICKS_FOR_ALL + 1)
            self._lecturer.edit_scene(msg("Edit scene"), first=0, last=last, stride=stride)

    def _shift(self, by: int) -> None:
        self._move(self._lecturer.place, self._lecturer.place + by)

    def _dragged(self, _: object, number: int, __: int, ___: object, before: int) -> None:
        self._listed = ()
        # Not while the list is still moving its item.
        QTimer.singleShot(0, self, partial(self._move, number, before - (before > number)))

    def _move(self, number: int, to: int) -> None:
        self._lecturer.place = to
        self._edit(lambda lecture: lecture.moved(number, to), msg("Move scene"))

    def _delete(self) -> None:
        place = self._lecturer.place
        self._edit(lambda lecture: lecture.spliced(place, place + 1), msg("Delete scene"))
        self._lecturer.return_to_scene()

    def _edit(
        self, change: Callable[[Lecture], Lecture], label: Message, gesture: object = None
    ) -> None:
        if self._lecturer.lecture is not None:
            self._lecturer.edit(change(self._lecturer.lecture), label, gesture)

    def _travel(self, through: Callable[[History[Lecture]], None]) -> None:
        if self._lecturer.history is not None:
            through(self._lecturer.history)
            self._lecturer.catch_up()
            self._lecturer.return_to_scene()


def _thumbnail(picture: QPixmap) -> QIcon:
    result = QIcon(picture)
    result.addPixmap(picture, QIcon.Mode.Selected)  # or Qt would tint it
    return result
