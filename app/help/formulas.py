"""LaTeX as a picture for a line of text, drawn from outlines at the size and density asked for."""

import math
import re
from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from ziamath.config import config
from ziamath.zmath import Latex

from engine.core.language import language

config.svg2 = False  # Qt does not draw its symbols
config.precision = 2

_OUTLINE_SIZE = 40
_GROWTH_INLINE, _GROWTH_DISPLAYED = 1.14, 1.3  # its letters are smaller than the interface's


def spelled(latex: str) -> str:
    """With the language's decimal mark, kept in the number so that no space follows it."""
    mark = language().number(".")
    return latex if mark == "." else re.sub(r"(?<=\d)\.(?=\d)", rf"\\text{{{mark}}}", latex)


@cache
def outlines(latex: str, inline: bool) -> bytes:
    """SVG whose baseline is at y = 0."""
    return str(Latex(latex, size=_OUTLINE_SIZE, inline=inline).svg()).encode()


def typeset(latex: str, font: QFont, colour: str, density: float, inline: bool) -> QImage:
    """Padded so that, aligned to the middle of a line in `font`, it stands on the baseline."""
    drawing = QSvgRenderer(outlines(spelled(latex), inline))
    growth = _GROWTH_INLINE if inline else _GROWTH_DISPLAYED
    scale = growth * QFontInfo(font).pixelSize() / _OUTLINE_SIZE
    box = drawing.viewBoxF()
    metrics = QFontMetricsF(font)
    middle = metrics.xHeight() / 4  # above the baseline, by Qt's rule
    above, below = -box.top() * scale, box.bottom() * scale
    # Qt centres a picture in its line, so it must be tall enough to set that line's height.
    half = math.ceil(max(above - middle, below + middle, metrics.ascent() - middle))
    width = math.ceil(box.width() * scale)
    image = QImage(
        math.ceil(width * density),
        math.ceil(2 * half * density),
        QImage.Format.Format_ARGB32_Premultiplied,
    )
    image.setDevicePixelRatio(density)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        drawing.render(
            painter, QRectF(0, half + middle - above, box.width() * scale, above + below)
        )
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), QColor(colour))
    return image
