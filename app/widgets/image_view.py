"""A picture with zoom and pan, on which a page paints its marks."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolButton, QWidget

from app.shell import theme
from app.widgets.basics import icon_button
from app.widgets.icons import icon
from app.widgets.images import as_qimage
from app.widgets.stamps import Stamp, Stamper, is_vector, pixel_ratio
from app.widgets.viewpoint import Viewpoint
from engine.core.messages import Message, msg

Drag = Callable[[QPointF], None]

_ZOOM_STEP = 1.4
_LARGEST_PIXEL = 48  # on screen
_CRISP_FROM = 4  # from this size up, pixels are drawn as squares
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class ImageView(QWidget):
    """Positions in signals and hooks are in the picture's pixels. Marks are painted on screen."""

    clicked = Signal(QPointF)
    dragged = Signal()  # when a drag ends
    nudged = Signal(int, int)  # by Shift and an arrow
    stretched = Signal(int, int)  # by Ctrl, Shift and an arrow

    def __init__(self, name: Message) -> None:
        super().__init__(accessibleName=str(name), focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(4 * theme.WIDE, 3 * theme.WIDE)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # spares painting the card behind
        self.paint_marks: Callable[[QPainter], None] = lambda painter: None
        # What dragging from a point would do, and the cursor that says so. None pans.
        self.grab_at: Callable[[QPointF], tuple[Drag, Qt.CursorShape] | None] = lambda point: None
        self._copies: Sequence[NDArray[np.uint8]] = ()
        self._size = QSizeF(1, 1)
        self._zoom = 1.0  # against the size that fits
        self._centre = QPointF(0.5, 0.5)
        self._backdrop: Stamp | None = None
        self._pressed_at: QPointF | None = None
        self._drag: Drag | None = None

    def zoom_buttons(self) -> list[QToolButton]:
        return [
            icon_button(
                icon("magnify-minus-outline"),
                msg("Zoom out (−)"),
                lambda: self.zoom_by(1 / _ZOOM_STEP),
            ),
            icon_button(
                icon("magnify-plus-outline"),
                msg("Zoom in (+, or the wheel)"),
                lambda: self.zoom_by(_ZOOM_STEP),
            ),
            icon_button(icon("fit-to-screen-outline"), msg("Fit the picture (0)"), self.fit),
        ]

    def set_picture(self, copies: Sequence[NDArray[np.uint8]]) -> None:
        """The picture, then any smaller copies of it, which make a large one quick to draw."""
        if not self._copies or copies[0] is not self._copies[0]:
            self._copies, self._backdrop = copies, None
            self.set_picture_size(*copies[0].shape[1::-1])
        self.update()

    def set_picture_size(self, width: int, height: int) -> None:
        if QSizeF(width, height) != self._size:
            self._size = QSizeF(width, height)
            self.fit()

    @property
    def picture_rect(self) -> QRectF:
        return QRectF(QPointF(), self._size)

    @property
    def pixel_size(self) -> float:
        """Of one of the picture's pixels, on screen."""
        return self._zoom * min(
            self.width() / self._size.width(), self.height() / self._size.height()
        )

    def to_screen(self) -> QTransform:
        size = self.pixel_size
        corner = QRectF(self.rect()).center() - self._centre * size
        return QTransform(size, 0, 0, size, corner.x(), corner.y())

    def to_picture(self, point: QPointF) -> QPointF:
        return self._centre + (point - QRectF(self.rect()).center()) / self.pixel_size

    def fit(self) -> None:
        self._look(1, self._centre)

    def viewpoint(self) -> Viewpoint:
        centre, size = self._centre, self._size
        return self._zoom, centre.x() / size.width(), centre.y() / size.height()

    def look_from(self, viewpoint: Viewpoint) -> None:
        zoom, across, down = viewpoint
        self._look(zoom, QPointF(across * self._size.width(), down * self._size.height()))

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        factor = max(min(factor, _LARGEST_PIXEL / self.pixel_size), 1 / self._zoom)
        fixed = self._centre if about is None else self.to_picture(about)
        self._look(self._zoom * factor, fixed + (self._centre - fixed) / factor)

    def _look(self, zoom: float, centre: QPointF) -> None:
        def kept_in_view(position: float, extent: float, room: int) -> float:
            half = min(room / self.pixel_size, extent) / 2
            return min(max(position, half), extent - half)

        self._zoom = zoom
        self._centre = QPointF(
            kept_in_view(centre.x(), self._size.width(), self.width()),
            kept_in_view(centre.y(), self._size.height(), self.height()),
        )
        self._backdrop = None
        self.update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._backdrop = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._look(self._zoom, self._centre)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._backdrop is None:
            self._backdrop = Stamp(
                self.width(), self.height(), self._draw_backdrop, theme.colours().panel
            )
        with QPainter(self) as painter:
            Stamper(painter).put(self._backdrop)
            painter.save()
            painter.setClipRect(
                self.to_screen().mapRect(self.picture_rect).toRect().adjusted(-2, -2, 2, 2)
            )
            self.paint_marks(painter)
            painter.restore()
            if self.hasFocus() and self.window().testAttribute(
                Qt.WidgetAttribute.WA_KeyboardFocusChange
            ):
                painter.setPen(QColor(theme.colours().accent))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def _draw_backdrop(self, painter: QPainter) -> None:
        if is_vector(painter):
            painter.fillRect(self.rect(), QColor(theme.colours().panel))
        if not self._copies:
            return
        ratio = pixel_ratio(painter)
        halvings = min(max(int(-math.log2(self.pixel_size * ratio)), 0), len(self._copies) - 1)
        # Only the part in view is handed to Qt, which would convert a whole picture to draw any.
        to_copy = QTransform.fromScale(0.5**halvings, 0.5**halvings)
        in_view = QRectF(
            self.to_picture(QPointF()), self.to_picture(QPointF(self.width(), self.height()))
        )
        area = to_copy.mapRect(in_view & self.picture_rect).toAlignedRect()
        part = self._copies[halvings][
            area.top() : area.bottom() + 1, area.left() : area.right() + 1
        ]
        if part.size:
            painter.setRenderHint(
                QPainter.RenderHint.SmoothPixmapTransform, self.pixel_size < _CRISP_FROM
            )
            target = QRectF(area.left(), area.top(), part.shape[1], part.shape[0])
            painter.drawImage(
                (to_copy.inverted()[0] * self.to_screen()).mapRect(target), as_qimage(part)
            )

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(_ZOOM_STEP ** (event.angleDelta().y() / 180), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, self._drag = event.position(), None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            grab = self.grab_at(self.to_picture(event.position()))
            self.setCursor(grab[1] if grab else Qt.CursorShape.CrossCursor)
            return
        moved = (event.position() - self._pressed_at).manhattanLength()
        if self._drag is None and moved >= QApplication.startDragDistance() / 2:
            start = self.to_picture(self._pressed_at)
            grab = self.grab_at(start) if event.buttons() & Qt.MouseButton.LeftButton else None
            self._drag = (
                grab[0]
                if grab
                else lambda point: self._look(self._zoom, self._centre + start - point)
            )
            self.setCursor(grab[1] if grab else Qt.CursorShape.ClosedHandCursor)
        if self._drag is not None:
            self._drag(self.to_picture(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = self.to_picture(event.position())
        was_click = self._pressed_at is not None and self._drag is None
        if self._drag is not None:
            self.dragged.emit()
        self._pressed_at = self._drag = None
        if (
            was_click
            and event.button() == Qt.MouseButton.LeftButton
            and self.picture_rect.contains(point)
        ):
            self.clicked.emit(point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrow = _ARROWS.get(Qt.Key(event.key()))
        shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if arrow and shift:
            (self.stretched if control else self.nudged).emit(*arrow)
        elif arrow and control:
            self._look(
                self._zoom, self._centre + QPointF(*arrow) * (2 * theme.WIDE / self.pixel_size)
            )
        elif event.key() in (Qt.Key.Key_Plus, Qt.Key.Key_Equal):
            self.zoom_by(_ZOOM_STEP)
        elif event.key() == Qt.Key.Key_Minus:
            self.zoom_by(1 / _ZOOM_STEP)
        elif event.key() == Qt.Key.Key_0:
            self.fit()
        else:
            event.ignore()
