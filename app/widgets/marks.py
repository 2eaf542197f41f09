"""Boxes and tags that stay legible on any picture."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from app.shell import theme
from app.widgets.stamps import hairline

_SHADOW = QColor(0, 0, 0, 150)


def line_width(painter: QPainter) -> int:
    """Bolder in a large view, which is likely to be seen from further away."""
    return 2 if painter.device().height() < 520 else 3


def draw_outlines(
    painter: QPainter,
    to_screen: QTransform,
    boxes: NDArray[np.int32],
    colour: QColor,
    among: int = 0,
) -> None:
    """Many boxes at once; hairlines if they, or all that they are drawn `among`, are a crowd."""
    placed = boxes * to_screen.m11() + (to_screen.dx(), to_screen.dy(), 0, 0)
    is_crowd = max(len(boxes), among) > 150
    painter.setPen(hairline(painter, colour) if is_crowd else QPen(colour, line_width(painter) - 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects([QRect(*box) for box in np.rint(placed).astype(int).tolist()])


def draw_box(painter: QPainter, rect: QRectF, colour: str, dashed: bool = False) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for shade, extra in ((_SHADOW, 2), (QColor(colour), 0)):
        style = Qt.PenStyle.DashLine if dashed and not extra else Qt.PenStyle.SolidLine
        painter.setPen(QPen(shade, line_width(painter) + extra, style, j=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(rect.toRect())


def draw_handle(painter: QPainter, point: QPointF, colour: str) -> None:
    painter.setPen(_SHADOW)
    painter.setBrush(QColor(colour))
    painter.drawRect(QRectF(point.x() - 4, point.y() - 4, 8, 8))


def draw_tag(
    painter: QPainter,
    corner: QPointF,
    text: str,
    colour: str,
    side: tuple[int, int] = (1, -1),
    avoiding: Sequence[QRectF] = (),
) -> QRectF:
    """Text on a plate that reaches from `corner` towards `side`. Returns the room that it took."""
    metrics = painter.fontMetrics()
    reach = QPointF(
        side[0] * (metrics.horizontalAdvance(text) + theme.SMALL), side[1] * metrics.height()
    )
    plate = QRectF(corner, corner + reach).normalized()
    room = painter.clipBoundingRect() & QRectF(painter.window())
    plate.moveLeft(max(min(plate.left(), room.right() - plate.width()), room.left()))
    plate.moveTop(max(min(plate.top(), room.bottom() - plate.height()), room.top()))
    if not room.contains(corner) or any(map(plate.intersects, avoiding)):
        return QRectF()
    painter.fillRect(plate, QColor(colour))
    painter.setPen(QColor(theme.ON_PICTURES.on_accent))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
    return plate
