"""Two lines of plain text, whose type shrinks rather than be clipped."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QApplication, QLabel, QSizePolicy

from app.shell import theme
from app.widgets.basics import plain_tip

_SHRINKING = (1, 0.92, 0.84, 0.76, 0.68, 0.6)


class FittedLabel(QLabel):
    def __init__(self, growth: float) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.set_size(QApplication.font().pointSizeF() * growth)

    def set_size(self, points: float) -> None:
        """Of a text that fits. The height follows it, and not the text."""
        self._points, font = points, self.font()
        font.setPointSizeF(points)
        self.setFixedHeight(2 * QFontMetrics(font).lineSpacing() + theme.TIGHT)
        self._fit()

    def show_text(self, text: str) -> None:
        self.setText(text)
        self.setToolTip(plain_tip(text))
        self._fit()

    def hasHeightForWidth(self) -> bool:
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        font, wrap = self.font(), Qt.TextFlag.TextWordWrap
        for share in _SHRINKING:
            font.setPointSizeF(self._points * share)
            needed = QFontMetrics(font).boundingRect(0, 0, self.width(), 0, wrap, self.text())
            if needed.height() <= self.height():
                break
        self.setFont(font)
