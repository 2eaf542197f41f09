"""The one player: play, pause, step, scrub and speed, with a caption for each step."""

import time
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from app.shell import theme
from app.widgets import quiz_switch
from app.widgets.basics import Chooser, column, icon_button, label, relabel, row, switch
from app.widgets.fitted_label import FittedLabel
from app.widgets.icons import icon
from app.widgets.quiz_master import QuizMaster
from app.widgets.slider import Slider
from engine.core.messages import msg, tr
from engine.core.quiz import Quiz
from engine.core.trace import Trace

_SPEEDS = (0.25, 0.5, 1, 2, 4, 10, 100, 1000, 10_000)
_SHORTEST_RUN_SECONDS = 2  # faster speeds than this are not offered
_TICK_MS = 16
_LETTERS_A_WINDOW = 150
_BARE_GROWTH = 1.25


class Player(QFrame):
    stepped = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self.trace: Trace[Any] | None = None
        self.step = 0
        self.pace = 1.5  # steps a second at speed 1
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._last_tick = self._owed_steps = 0.0
        self._bare = False

        self._play_icon, self._pause_icon = icon("play", "on_accent"), icon("pause", "on_accent")
        self.first_button = icon_button(icon("page-first"), msg("First step (Home)"), self.to_start)
        self.back_button = icon_button(
            icon("chevron-left"), msg("Previous step (Left or Page Up)"), self.back
        )
        self.play_button = icon_button(self._play_icon, msg("Play (Space)"), self.toggle, "primary")
        self.forward_button = icon_button(
            icon("chevron-right"), msg("Next step (Right or Page Down)"), self.forward
        )
        self.last_button = icon_button(icon("page-last"), msg("Last step (End)"), self.to_end)
        buttons = (
            self.first_button,
            self.back_button,
            self.play_button,
            self.forward_button,
            self.last_button,
        )
        for each in buttons:
            each.setIconSize(QSize(24, 24))
        self.play_button.setFixedSize(38, 38)
        self.slider = Slider(msg("Step"))
        self.slider.valueChanged.connect(self.go_to)
        self.counter = label(role="muted")
        self.counter.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speed = Chooser(msg("Speed"), letters=5)
        self.speed.setToolTip(tr("Speed"))
        self.caption = FittedLabel(_BARE_GROWTH)
        self.quiz = QuizMaster(self, self._show)
        self.quiz.card.onward.clicked.connect(self._press_on)
        self.predict = switch(
            msg("Quiz"),
            msg("Predict the next step: the player asks before it shows."),
            quiz_switch.turn,
        )
        quiz_switch.turned.connect(self._follow_switch)
        self._controls = (*buttons, self.slider, self.speed)
        transport = row(None, *buttons, spacing=theme.TIGHT)
        # The switch takes its room from the slider, so that captions keep theirs.
        position = row(None, self.slider, self.counter, self.predict, self.speed)
        position.setStretch(0, 1)
        self._bar = row(None, transport, position, theme.TIGHT, self.caption)
        layout = column(self, self.quiz.card, self._bar, spacing=theme.TIGHT)
        layout.setContentsMargins(theme.MEDIUM, theme.TIGHT, theme.MEDIUM, theme.TIGHT)
        self.set_bare(False)

    @property
    def length(self) -> int:
        return 1 if self.trace is None else len(self.trace)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def is_asking(self) -> bool:
        """A question is open, so the next step forward belongs to it."""
        return self.quiz.is_open

    def set_bare(self, bare: bool) -> None:
        """For an audience: the caption takes the room of the controls."""
        self._bare = bare
        for each in self._controls:
            each.setVisible(not bare)
        self._bar.setStretch(1, 0 if bare else 5)
        self._bar.setStretchFactor(self.caption, 7)
        self._size_caption()
        self._show_quiz_parts()

    def offer(self, quiz: Quiz | None) -> None:
        """The questions about the trace that is on show, or about to be."""
        self.quiz.offered = quiz
        self.quiz.put_away()
        self._show_quiz_parts()

    def set_trace(self, trace: Trace[Any], step: int | None = None) -> None:
        """Unless told where to go, it keeps its place; the end stays the end."""
        at_end, length = self.step == self.length - 1, self.length
        self.trace = trace
        if self.length != length or not self.speed.count():
            self._offer_speeds()
            widest = tr("{step:,} / {steps:,}", step=self.length, steps=self.length)
            self.counter.setFixedWidth(
                self.counter.fontMetrics().horizontalAdvance(widest) + theme.SMALL
            )
        self.seek(step if step is not None else self.length if at_end else self.step)

    def seek(self, step: int) -> None:
        self.quiz.put_away()
        self._show(step)

    def _show(self, step: int) -> None:
        if self.trace is None:
            return
        self.step = step = min(max(step, 0), self.length - 1)
        self.slider.show_value(step, 0, self.length - 1)
        self.counter.setText(tr("{step:,} / {steps:,}", step=step + 1, steps=self.length))
        self._show_caption()
        self.stepped.emit(step)

    def to_start(self) -> None:
        self.go_to(0)

    def back(self) -> None:
        asked = self.quiz.asked
        self.go_to((asked.step if asked else self.step) - 1)

    def forward(self) -> None:
        self.advance_to(self.step + 1)

    def advance_to(self, step: int) -> None:
        """The one way forward on which a question may come first.

        While one is open, this shows its answer and goes no further.
        """
        self.pause()
        if not self.quiz.answer(None) and not (step > self.step and self.quiz.ask(step)):
            self.seek(step)

    def to_end(self) -> None:
        self.go_to(self.length - 1)

    def toggle(self) -> None:
        if self.playing or self.trace is None:
            self.pause()
            return
        if self.quiz.answer(None):
            return
        if self.step == self.length - 1:
            self.seek(0)
        self._last_tick, self._owed_steps = time.monotonic(), 0
        self._timer.start()
        relabel(self.play_button, self._pause_icon, msg("Pause (Space)"))

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            relabel(self.play_button, self._play_icon, msg("Play (Space)"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_caption()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_quiz_parts()

    def hideEvent(self, event: QHideEvent) -> None:
        self._show_quiz_parts()

    def _size_caption(self) -> None:
        """The caption grows with the window, for the back row."""
        usual = self.font().pointSizeF()
        room = self.width() / self.fontMetrics().horizontalAdvance("0" * _LETTERS_A_WINDOW)
        self.caption.set_size(
            usual * _BARE_GROWTH if self._bare else round(usual * min(max(room, 1.2), 2))
        )

    def _show_caption(self) -> None:
        if self.trace is not None:
            self.caption.show_text(
                str(self.quiz.caption(self.step) or self.trace.caption(self.step))
            )

    def _show_quiz_parts(self) -> None:
        self.predict.setVisible(self.quiz.offered is not None and not self._bare)
        self.predict.setChecked(quiz_switch.is_on())
        # A tab's players are as tall as the tallest, even if that one is out of sight.
        self.quiz.card.setVisible(self.quiz.running is not None and self.isVisible())

    def _follow_switch(self) -> None:
        self._show_quiz_parts()
        self._show_caption()

    def _press_on(self) -> None:
        self.pause()
        if not self.quiz.answer(None):
            self.quiz.ask_next(self.step)

    def take_key(self, event: QKeyEvent) -> bool:
        if event.text() in tuple("1234") and self.quiz.answer(int(event.text()) - 1):
            return True
        key = Qt.Key
        action = {
            key.Key_Space: self.toggle,
            key.Key_Left: self.back,
            key.Key_Up: self.back,
            key.Key_Right: self.forward,
            key.Key_Down: self.forward,
            key.Key_Home: self.to_start,
            key.Key_End: self.to_end,
        }.get(key(event.key()))
        if action is None or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        action()
        return True

    def go_to(self, step: int) -> None:
        self.pause()
        self.seek(step)

    def _tick(self) -> None:
        now = time.monotonic()
        self._owed_steps += (now - self._last_tick) * self.pace * self.speed.currentData()
        self._last_tick = now
        steps, self._owed_steps = divmod(self._owed_steps, 1)
        if steps and self.quiz.running is None:
            self.seek(self.step + int(steps))
        elif steps and self.quiz.ask(self.step + 1):
            self.pause()
        elif steps:
            self.seek(self.step + 1)  # no question is jumped over, whatever the speed
        if self.step == self.length - 1 or not self.isVisible():
            self.pause()

    def _offer_speeds(self) -> None:
        chosen = self.speed.currentData() or 1
        self.speed.clear()
        for speed in _SPEEDS:
            if speed <= 4 or self.length / (self.pace * speed) >= _SHORTEST_RUN_SECONDS:
                self.speed.addItem(tr("{speed:,}×", speed=speed), speed)
                if speed <= chosen:
                    self.speed.setCurrentIndex(self.speed.count() - 1)
