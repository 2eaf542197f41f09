"""A large button with a picture, a title and a summary."""

from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from app.shell import theme
from app.shell.paths import resource_path
from app.widgets.basics import column, label
from engine.core.messages import Message


def picture_path(name: str) -> str:
    """A photo suits every theme. A drawing comes on a light and on a dark ground."""
    photo = resource_path("cards", f"{name}.jpg")
    ground = "dark" if theme.colours() is theme.DARK else "light"
    return photo if Path(photo).exists() else resource_path("cards", f"{name}-{ground}.png")


class PictureCard(QPushButton):
    def __init__(self, name: str, title: Message, summary: Message, is_small: bool = False) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(str(title))
        self.setAccessibleDescription(str(summary))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        picture = _CardPicture(name)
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
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self.setMinimumSize(200, 60)

    def sizeHint(self) -> QSize:
        return QSize(720, 130)

    def paintEvent(self, event: QPaintEvent) -> None:
        picture = QPixmap(picture_path(self._name))  # Qt keeps those that it has read
        whole = picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        room, target = QRectF(self.rect()), QRectF(0, 0, whole.width(), whole.height())
        target.moveCenter(room.center())
        outline = QPainterPath()
        outline.addRoundedRect(room, theme.TIGHT, theme.TIGHT)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setClipPath(outline)
            painter.fillRect(room, QColor(theme.colours().panel))
            painter.drawPixmap(target, picture, QRectF(picture.rect()))
