"""A form's fields for a choice, a switch and a text. Numbers have a file of their own."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from app.shell import theme
from app.widgets.basics import Chooser, column, label, row, switch, titled, without_mnemonics
from app.widgets.icons import icon
from engine.core.messages import Message
from engine.core.parameters import Setting


class TextBox(QLineEdit):
    """Leaves dropped files to the window, and Undo too unless something is being typed."""

    def __init__(self, name: Message, hint: object = "") -> None:
        super().__init__(placeholderText=str(hint))
        self.setAccessibleName(str(name))
        self.setAcceptDrops(False)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            assert isinstance(event, QKeyEvent)
            if (
                event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y)
                and event.modifiers() & Qt.KeyboardModifier.ControlModifier
            ):
                return False
        return super().event(event)

    def offer(self, texts: Sequence[str]) -> None:
        """Adds a menu of texts to choose from."""
        menu = QMenu(self)
        for text in texts:
            menu.addAction(without_mnemonics(text), partial(self.setText, text))
        opener = self.addAction(icon("chevron-down"), QLineEdit.ActionPosition.TrailingPosition)
        opener.triggered.connect(lambda: menu.popup(self.mapToGlobal(self.rect().bottomLeft())))

    def show_text(self, text: str) -> None:
        if text != self.text():
            self.setText(text)


class ChoiceField(QWidget):
    chosen = Signal(object, object)  # the value, and the gesture that it is part of

    def __init__(self, setting: Setting, choices: Mapping[str, object]) -> None:
        super().__init__()
        self.box = Chooser(setting.ask.label)
        if setting.ask.when_none is not None:
            self.box.addItem(str(setting.ask.when_none), None)
        for value, text in choices.items():
            self.box.addItem(str(text), value)
        self.box.activated.connect(lambda: self.chosen.emit(self.box.currentData(), None))
        title = str(setting.ask.label)
        longest = max(map(str, choices.values()), key=self.fontMetrics().horizontalAdvance)
        if len(title + longest) < 26 and len(title) < 10:
            column(self, titled(title, self.box, longest))
        else:
            column(self, label(title), self.box, spacing=theme.TIGHT)

    def show_value(self, value: object) -> None:
        if value is not None and self.box.findData(value) < 0:  # from a script or a recipe
            self.box.addItem(str(value), value)
        self.box.setCurrentIndex(0 if value is None else self.box.findData(value))


class SwitchField(QWidget):
    chosen = Signal(object, object)

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.box = switch(
            setting.ask.label, setting.ask.help, lambda on: self.chosen.emit(on, None)
        )
        row(self, self.box).setContentsMargins(0, theme.TIGHT // 2, 0, theme.TIGHT // 2)

    def show_value(self, value: bool) -> None:
        self.box.setChecked(value)


class TextField(QWidget):
    """An empty box is None. A list is shown with semicolons."""

    chosen = Signal(object, object)

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.box = TextBox(setting.ask.label, setting.ask.when_none or "")
        self.box.editingFinished.connect(self._finish)
        column(self, label(str(setting.ask.label)), self.box, spacing=theme.TIGHT)

    def show_value(self, value: object) -> None:
        items = () if value is None else value if isinstance(value, tuple) else (value,)
        self.box.show_text(";".join(map(str, items)))

    def _finish(self) -> None:
        if self.box.isModified():
            self.box.setModified(False)
            self.chosen.emit(self.box.text() or None, None)
