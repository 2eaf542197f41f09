"""The one player: play, pause, step, scrub and speed, with a caption for each step."""

import time
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from app.shell import theme
from app.widgets.basics import Chooser, icon_button, label, plain_tip, relabel, row
from app.widgets.icons import icon
from app.widgets.slider import Slider
from engine.core.messages import msg, tr
from engine.core.trace import Trace

_SPEEDS = (0.25, 0.5, 1, 2, 4, 10, 100, 1000, 10_000)
_SHORTEST_RUN_SECONDS = 2  # faster speeds than this are not offered
_TICK_MS = 16
_LETTERS_A_WINDOW = 150
_BARE_GROWTHS = (1.25, 1.15, 1.05, 0.95, 0.85, 0.75)  # a long caption takes the first that fits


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
        self._asked_step: int | None = None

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
        self.caption = label(role="caption", wrap=True)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._controls = (*buttons, self.slider, self.speed)
        transport = row(None, *buttons, spacing=theme.TIGHT)
        self._bar = layout = row(
            self, transport, self.slider, self.counter, self.speed, theme.TIGHT, self.caption
        )
        layout.setContentsMargins(theme.MEDIUM, theme.TIGHT, theme.MEDIUM, theme.TIGHT)
        layout.setStretchFactor(self.slider, 1)
        layout.setStretchFactor(self.caption, 2)

    @property
    def length(self) -> int:
        return 1 if self.trace is None else len(self.trace)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def is_asking(self) -> bool:
        """A question or its answer is up, so the next step forward belongs to it."""
        return self._asked_step is not None

    def set_bare(self, bare: bool) -> None:
        """For an audience: the caption takes the room of the controls."""
        self._bare = bare
        for each in self._controls:
            each.setVisible(not bare)
        self._fit_caption()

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
        if self.trace is None:
            return
        self.step = step = min(max(step, 0), self.length - 1)
        self.slider.show_value(step, 0, self.length - 1)
        self.counter.setText(tr("{step:,} / {steps:,}", step=step + 1, steps=self.length))
        self.caption.setText(str(self.trace.caption(step)))
        self.caption.setToolTip(plain_tip(self.caption.text()))  # long names may not fit
        if self._bare:
            self._fit_caption()
        self.stepped.emit(step)

    def to_start(self) -> None:
        self.go_to(0)

    def back(self) -> None:
        self.go_to(self.step - 1)

    def forward(self) -> None:
        self.advance_to(self.step + 1)

    def advance_to(self, step: int) -> None:
        """The one way forward on which a question may come first."""
        self.go_to(step)

    def to_end(self) -> None:
        self.go_to(self.length - 1)

    def toggle(self) -> None:
        if self.playing or self.trace is None:
            self.pause()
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
        self._fit_caption()

    def _fit_caption(self) -> None:
        """The caption grows with the window, for the back row."""
        font, usual = self.caption.font(), self.font().pointSizeF()
        room = self.width() / self.fontMetrics().horizontalAdvance("0" * _LETTERS_A_WINDOW)
        growth = _BARE_GROWTHS[0] if self._bare else min(max(room, 1.2), 2)
        font.setPointSizeF(usual * growth if self._bare else round(usual * growth))
        height = 2 * QFontMetrics(font).lineSpacing() + theme.TIGHT
        self.caption.setFixedHeight(height)
        if self._bare:
            self._bar.activate()
            for growth in _BARE_GROWTHS:
                font.setPointSizeF(usual * growth)
                needed = QFontMetrics(font).boundingRect(
                    0, 0, self.caption.width(), 0, Qt.TextFlag.TextWordWrap, self.caption.text()
                )
                if needed.height() <= height:
                    break
        self.caption.setFont(font)

    def take_key(self, event: QKeyEvent) -> bool:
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
        if steps:
            self.seek(self.step + int(steps))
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
