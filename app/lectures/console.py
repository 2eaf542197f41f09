"""The lecturer's own screen: the notes, the next scene and a clock."""

import time
from bisect import bisect_right
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, Qt, QTime, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from app.lectures.slide import tool_buttons
from app.shell import theme
from app.widgets.basics import button, column, frame, label, row, scrolling
from engine.core.messages import counted, msg, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_NOTES_GROWTH = 1.8


class Console(QWidget):
    key_pressed = Signal(QKeyEvent)
    closed = Signal()

    def __init__(self, window: "MainWindow", use: Callable[[str], None]) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setWindowTitle(tr("Lecturer’s notes"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._window, self._began = window, time.monotonic()
        self.clock, self.elapsed = label(role="hero"), label(role="title")
        self.where, self.title = label(role="caption"), label(role="title", wrap=True)
        self.notes, self.caption = label(wrap=True), label(role="caption", wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        large = self.notes.font()
        large.setPointSizeF(large.pointSizeF() * _NOTES_GROWTH)
        self.notes.setFont(large)
        self.next_title, self.next_picture = label(role="caption", wrap=True), label()
        self.warning = label(tr("The audience’s screen is blank."), "stale")
        now, self._coming = frame("card"), frame("card")
        column(
            now, self.where, self.title, scrolling(self.notes), self.caption, margin=theme.LARGE
        ).setStretch(2, 1)
        column(
            self._coming,
            label(tr("Next scene"), "heading"),
            self.next_title,
            self.next_picture,
            ...,
            margin=theme.LARGE,
        )
        self.next_picture.setFixedWidth(20 * theme.WIDE)
        body = row(None, now, self._coming, spacing=theme.LARGE)
        body.setStretch(0, 1)
        self.buttons = tool_buttons(use)
        steering = row(
            None,
            button(msg("Previous"), window.lecturer.back),
            button(msg("Next"), window.lecturer.forward, role="primary"),
            ...,
            *self.buttons.values(),
        )
        restart = button(msg("Restart the timer"), self._restart)
        times = row(None, self.clock, ..., self.warning, ..., self.elapsed, restart)
        column(self, times, body, steering, spacing=theme.LARGE, margin=theme.WIDE).setStretch(1, 1)
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._show_time)
        self._timer.start()
        self._show_time()

    def show_place(self, is_blank: bool) -> None:
        lecturer, bench = self._window.lecturer, self._window.bench
        scene, later = lecturer.scene, lecturer.scenes[lecturer.place + 1 :]
        self.warning.setVisible(is_blank)
        self._coming.setVisible(scene is not None)
        self.title.setText(scene.title if scene else self._window.page_title)
        self.notes.setText(scene.notes if scene else tr("Open a lesson to see its notes here."))
        self.caption.setText(bench.page.player.caption.text() if bench else "")
        self.where.setText(self._position() if scene else "")
        self.next_title.setText(later[0].title if later else tr("None: this is the last."))
        if later:
            self.next_picture.setPixmap(lecturer.picture_of(later[0]))
        else:
            self.next_picture.clear()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.key_pressed.emit(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def _position(self) -> str:
        lecturer, bench = self._window.lecturer, self._window.bench
        place, scenes = lecturer.place + 1, len(lecturer.scenes)
        if lecturer.scene is None or bench is None or lecturer.has_strayed:
            return tr("Away from scene {scene}. R returns to it.", scene=place)
        steps = lecturer.scene.steps
        return str(
            counted(
                "Scene {scene} of {scenes} · {n:,} more step in it",
                "Scene {scene} of {scenes} · {n:,} more steps in it",
                len(steps) - bisect_right(steps, bench.page.player.step),
                scene=place,
                scenes=scenes,
            )
        )

    def _restart(self) -> None:
        self._began = time.monotonic()
        self._show_time()

    def _show_time(self) -> None:
        self.clock.setText(QLocale().toString(QTime.currentTime(), QLocale.FormatType.ShortFormat))
        minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
        self.elapsed.setText(f"{minutes}:{seconds:02}")
