"""The strip above a tab that says where in the lesson one is, and what the scene is about."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from app.shell import theme
from app.widgets.basics import ElidedLabel, button, column, icon_button, label, row, scrolling
from app.widgets.icons import icon
from engine.core.messages import msg, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_LINES_OF_NOTES, _TITLE_LETTERS = 4, 36


class LectureBar(QFrame):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self.setProperty("role", "lesson")
        self._lecturer = lecturer = window.lecturer
        self.where = ElidedLabel(role="muted", cut=Qt.TextElideMode.ElideRight)
        self.title, self.notes = label(role="heading", wrap=True), label(wrap=True)
        self.title.setFixedWidth(_TITLE_LETTERS * self.fontMetrics().horizontalAdvance("0"))
        self.back_button = icon_button(icon("chevron-left"), msg("Back (Page Up)"), lecturer.back)
        self.next_button = button(msg("Next"), lecturer.forward, role="primary")
        self.next_button.setToolTip(tr("On through the lesson (Page Down)"))
        self.return_button = icon_button(
            icon("restore"), msg("Return to the scene"), lecturer.return_to_scene
        )
        tools = (
            self.return_button,
            icon_button(
                icon("playlist-edit"), msg("List and edit the scenes"), window.edit_lecture
            ),
            icon_button(icon("presentation-play"), msg("Present (F5)"), window.presenter.toggle),
            icon_button(icon("close"), msg("Close the lesson"), window.workspace.close_lecture),
        )
        notes = scrolling(self.notes)
        notes.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        notes.setFixedHeight(_LINES_OF_NOTES * self.fontMetrics().lineSpacing())
        steering = row(None, self.back_button, self.next_button, spacing=theme.TIGHT)
        steering.setStretch(1, 1)
        layout = row(
            self,
            column(None, ..., self.where, self.title, ..., spacing=0),
            notes,
            column(None, steering, row(None, *tools, spacing=0), spacing=theme.TIGHT),
            spacing=theme.LARGE,
        )
        layout.setStretch(1, 1)
        layout.setContentsMargins(theme.LARGE, theme.TIGHT, theme.SMALL, theme.TIGHT)
        lecturer.moved.connect(self.show_place)
        window.status_changed.connect(self.show_place)
        self.show_place()

    def show_place(self) -> None:
        lecturer = self._lecturer
        if lecturer.lecture is None or lecturer.scene is None:
            return
        self.where.show_text(
            tr(
                "{scene} / {scenes} · {lesson}",
                scene=lecturer.place + 1,
                scenes=len(lecturer.scenes),
                lesson=lecturer.lecture.title,
            )
        )
        self.title.setText(lecturer.scene.title)
        self.notes.setText(lecturer.scene.notes)
        self.return_button.setDown(lecturer.has_strayed)
