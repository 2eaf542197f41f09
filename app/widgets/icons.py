"""Icons that take the theme's colours at the moment they are drawn."""

import qtawesome
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap, QPixmapCache

from app.shell import theme
from app.widgets.stamps import pixel_ratio

_magnification = 1.0


def magnify_icons(factor: float) -> None:
    """Buttons ask for their icons without a painter, so a magnified view must say so here."""
    global _magnification
    _magnification = factor


def load_icon_fonts() -> None:
    """Happens by itself with the first icon, but takes long enough to deserve its own moment."""
    qtawesome.font("mdi6", 16)


def icon(name: str, colour: str = "text") -> QIcon:
    """A Material Design icon by its name, in one of `theme.Colours`."""
    return QIcon(_ThemedIcon(name, colour))


class _ThemedIcon(QIconEngine):
    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name, self._colour = name, colour

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._name, self._colour)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        colour = getattr(theme.colours(), "faint" if mode == QIcon.Mode.Disabled else self._colour)
        key, pixmap = f"{self._name} {colour} {size.width()}", QPixmap()
        if not QPixmapCache.find(key, pixmap):
            pixmap = QPixmap(size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                drawn = qtawesome.icon(f"mdi6.{self._name}", color=QColor(colour))
                drawn.paint(painter, QRect(QPoint(), size))
            QPixmapCache.insert(key, pixmap)
        return pixmap

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * pixel_ratio(painter), mode, state))

    def scaledPixmap(
        self, size: QSize, mode: QIcon.Mode, state: QIcon.State, scale: float
    ) -> QPixmap:
        return self.pixmap(size * (scale * _magnification), mode, state)
