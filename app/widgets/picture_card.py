"""A large button with a picture, a title and a summary."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from app.shell import theme
from app.shell.paths import resource_path
from app.widgets.basics import column, label
from engine.core.messages import Message


class PictureCard(QPushButton):
    def __init__(self, name: str, title: Message, summary: Message, is_small: bool = False) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(str(title))
        self.setAccessibleDescription(str(summary))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        picture = _CardPicture(QPixmap(resource_path("cards", f"{name}.jpg")), is_small)
        words = column(
            None,
            label(str(title), "heading" if is_small else "title"),
            label(str(summary), "muted", wrap=True),
            spacing=theme.TIGHT,
            margin=theme.SMALL,
        )
        self._contents = column(self, picture, words, margin=theme.SMALL)
        self._contents.setStretch(0, 1)

    def sizeHint(self) -> QSize:
        return self._contents.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._contents.minimumSize()


class _CardPicture(QWidget):
    def __init__(self, picture: QPixmap, shown_whole: bool) -> None:
        super().__init__()
        self._picture, self._shown_whole = picture, shown_whole
        self.setMinimumSize(200, 60)

    def sizeHint(self) -> QSize:
        return QSize(720, 130)

    def paintEvent(self, event: QPaintEvent) -> None:
        target = QRectF(self.rect())
        source = QRectF()
        modes = Qt.AspectRatioMode
        mode = modes.KeepAspectRatioByExpanding if self._shown_whole else modes.KeepAspectRatio
        source.setSize(target.size().scaled(self._picture.size().toSizeF(), mode))
        source.moveCenter(QRectF(self._picture.rect()).center())
        outline = QPainterPath()
        outline.addRoundedRect(target, theme.TIGHT, theme.TIGHT)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setClipPath(outline)
            painter.fillRect(target, Qt.GlobalColor.white)
            painter.drawPixmap(target, self._picture, source)
