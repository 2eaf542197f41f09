"""A few lines to type in, which say so when the typing pauses."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from app.shell import theme
from engine.core.messages import Message

_PAUSE_MS = 150


class TextEditor(QPlainTextEdit):
    paused = Signal(str)

    def __init__(self, name: Message, hint: Message, lines: int) -> None:
        super().__init__()
        self.setAccessibleName(str(name))
        self.setPlaceholderText(str(hint))
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)  # a dropped file is for the window
        # Whole lines: the margin above and the frame, and no top of a next line below.
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + theme.SMALL)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(lambda: self.paused.emit(self.text))
        self.textChanged.connect(self._wait_for_a_pause)

    @property
    def text(self) -> str:
        """Qt's own plain text would turn no-break spaces into spaces."""
        return self.document().toRawText().replace("\u2029", "\n")

    def show_text(self, text: str) -> None:
        if text != self.text:
            self.setPlainText(text)
        self._pause.stop()

    def _wait_for_a_pause(self) -> None:
        self._pause.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.window().setFocus()  # hand the keys back to the player
        else:
            super().keyPressEvent(event)
