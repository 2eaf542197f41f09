"""A number that can be typed or dragged."""

import math

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QWidget

from app.widgets.basics import column, label, row
from app.widgets.slider import Slider
from engine.core.language import language
from engine.core.messages import numeral
from engine.core.parameters import Setting


class NumberField(QWidget):
    """None, where it is allowed, is one place past an end of the slider, or an empty box."""

    chosen = Signal(object, object)  # the value, and the gesture that it is part of

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        assert setting.low is not None and setting.high is not None
        self._setting, self._ask = setting, setting.ask
        self._span = setting.ask.slider or (setting.low, setting.high)
        self._value: float | None = None
        self.box, self.slider = _NumberBox(setting), Slider(setting.ask.label)
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the box takes Up and Down
        self.box.valueChanged.connect(self._typed)
        self.slider.valueChanged.connect(self._dragged)
        self.title = label(str(setting.ask.label), wrap=True)
        line = row(None, self.title, self.box, spacing=0)
        line.setStretch(0, 1)
        column(self, line, self.slider, spacing=0)

    def show_value(self, value: float | None) -> None:
        self._value = value
        self.box.blockSignals(True)
        self.box.setValue(self.box.minimum() if value is None else value)
        self.box.blockSignals(False)
        low, high = (round(end / self._ask.step) for end in self._span)
        place = min(max(round((value or 0) / self._ask.step), low), high)
        if self._ask.when_none is not None:
            low, high = (low, high + 1) if self._ask.none_is_most else (low - 1, high)
            if value is None:
                place = high if self._ask.none_is_most else low
        self.slider.show_value(place, low, high)

    def set_span(self, low: float, high: float) -> None:
        """The slider's range, where that depends on the input."""
        self._span = low, high
        self.show_value(self._value)

    def _typed(self, value: float) -> None:
        is_none = self._ask.when_none is not None and value == self.box.minimum()
        self.chosen.emit(None if is_none else self._setting.kind(value), None)

    def _dragged(self, place: int) -> None:
        value = round(place * self._ask.step, self.box.decimals())
        inside = self._span[0] <= value <= self._span[1]
        self.chosen.emit(self._setting.kind(value) if inside else None, self.slider.gesture)


class _NumberBox(QDoubleSpinBox):
    """Takes a point or a comma, and brings a number that is out of range to the nearest end."""

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setKeyboardTracking(False)
        self.lineEdit().setAcceptDrops(False)  # a dropped file is for the window
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        ask, self._low = setting.ask, setting.low or 0
        self._unit = "" if ask.unit is None else f" {ask.unit}"
        self._none = None if ask.when_none is None else str(ask.when_none)
        self._automatic: float | None = None
        self.setAccessibleName(str(ask.label))
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setDecimals(max(0, -math.floor(math.log10(ask.step))))
        self.setSingleStep(ask.step)
        self.setRange(self._low - (0 if self._none is None else ask.step), setting.high or 0)
        self._make_room()

    def show_automatic(self, value: float | None) -> None:
        if value != self._automatic:
            self._automatic = value
            self._make_room()
            if self.value() < self._low:
                self.lineEdit().setText(self.textFromValue(self.value()))

    def _make_room(self) -> None:
        texts = ("-00.00", f"0000{self._unit}", self.textFromValue(self.minimum()))
        self.setFixedWidth(max(map(self.fontMetrics().horizontalAdvance, texts)) + 18)

    def textFromValue(self, value: float) -> str:
        if self._none is not None and value < self._low:
            if self._automatic is None:
                return self._none
            return f"{self._none}: {self.textFromValue(self._automatic)}"
        return numeral(value, f".{self.decimals()}f") + self._unit

    def valueFromText(self, text: str) -> float:
        number = self._number_in(text)
        if number is not None:
            return min(max(number, self._low), self.maximum())
        means_none = self._none is not None and self._none.casefold().startswith(
            text.strip().casefold()[:3]
        )
        return self.minimum() if means_none else self.value()

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Acceptable, text, position

    def event(self, event: QEvent) -> bool:
        # The window's undo and paste, not the box's own, unless something is being typed.
        if event.type() == QEvent.Type.ShortcutOverride and not self.lineEdit().isModified():
            assert isinstance(event, QKeyEvent)
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.window().setFocus()  # hand the keys back to the player

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self.selectAll)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _number_in(self, text: str) -> float | None:
        readings = language().readings(text.strip().removesuffix(self._unit.strip()))
        if not readings:
            return None
        if not self.decimals():  # nobody types three decimals of a whole number
            readings = [max(readings, key=math.fabs)]
        allowed = (each for each in readings if self._low <= each <= self.maximum())
        return round(next(allowed, readings[0]), self.decimals())
