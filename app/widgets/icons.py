"""Icons that take the theme's colours at the moment they are drawn."""

from functools import cache

import qtawesome
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap, QPixmapCache
from qtawesome.iconic_font import IconicFont

from app.shell import theme
from app.widgets.stamps import pixel_ratio

_magnification = 1.0


def magnify_icons(factor: float) -> None:
    """Buttons ask for their icons without a painter, so a magnified view must say so here."""
    global _magnification
    _magnification = factor


@cache
def load_icon_fonts() -> IconicFont:
    """Only ours: qtawesome's own functions load all twelve of its fonts, which is felt."""
    _, names = qtawesome.get_fonts_info()
    (font,) = (name for name in names if name.startswith("materialdesignicons6"))
    charmap = font.replace("-webfont-", "-webfont-charmap-").removesuffix(".ttf") + ".json"
    return IconicFont(("mdi6", font, charmap))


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
                drawn = load_icon_fonts().icon(f"mdi6.{self._name}", color=QColor(colour))
                drawn.paint(painter, QRect(QPoint(), size))
            QPixmapCache.insert(key, pixmap)
        return pixmap

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * pixel_ratio(painter), mode, state))

    def scaledPixmap(
        self, size: QSize, mode: QIcon.Mode, state: QIcon.State, scale: float
    ) -> QPixmap:
        return self.pixmap(size * (scale * _magnification), mode, state)
