"""The selected window, enlarged, with or without a feature drawn on it."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.shell import theme
from app.widgets.images import as_qimage
from app.widgets.stamps import pixel_ratio
from engine.core.messages import tr
from engine.vision.feature_trace import Outline
from engine.vision.report import WindowReport

Shapes = Sequence[tuple[Outline, bool]]

_BLANK = QColor("#8e96a3")
_LIGHT, _DARK = QColor(255, 255, 255, 180), QColor(0, 0, 0, 180)


@lru_cache(maxsize=4)  # a gallery draws the same patch on every tile
def _enlarged(report: WindowReport, width: int, height: int) -> QImage:
    return as_qimage(report.patch).scaled(width, height).convertToFormat(QImage.Format.Format_RGB32)


def paint_patch(
    painter: QPainter,
    room: QRectF,
    report: WindowReport,
    shapes: Shapes = (),
    with_pixels: bool = True,
) -> None:
    cascade = report.cascade
    window = QSizeF(cascade.width, cascade.height)
    target = fitted(window, room)
    if with_pixels:
        size = (target.size() * pixel_ratio(painter)).toSize()
        painter.drawImage(target, _enlarged(report, size.width(), size.height()))
    else:
        painter.fillRect(target, _BLANK)
    paint_shapes(painter, target, window, shapes, cascade.has_tilted, cascade.kind == "haar")


def fitted(size: QSizeF, room: QRectF) -> QRectF:
    target = QRectF(QPointF(), size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(room.center())
    return QRectF(target.toRect())


def paint_shapes(
    painter: QPainter,
    target: QRectF,
    window: QSizeF,
    shapes: Shapes,
    smooth: bool = False,
    is_haar: bool = True,
) -> None:
    across, down = target.width() / window.width(), target.height() / window.height()
    place = QTransform(across, 0, 0, down, target.x(), target.y())
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
    painter.setPen(QPen(QColor(theme.ON_PICTURES.candidate), 1))
    polygons = [
        place.map(QPolygonF([QPointF(*corner) for corner in outline])) for outline, _ in shapes
    ]
    for number, (polygon, (_, light)) in enumerate(zip(polygons, shapes, strict=True)):
        path = QPainterPath()
        # The later shapes of a Haar feature lie inside its first, and are holes in it.
        for each in polygons if number == 0 and is_haar else [polygon]:
            path.addPolygon(each)
            path.closeSubpath()
        painter.setBrush(_LIGHT if light else _DARK)
        painter.drawPath(path)
    painter.restore()


class PatchView(QWidget):
    def __init__(self, side: int, grows: bool = False) -> None:
        super().__init__(accessibleName=tr("The selected window, enlarged"))
        self.report: WindowReport | None = None
        self.shapes: Shapes = ()
        self.setMinimumSize(side, side)
        policy = QSizePolicy.Policy.Expanding if grows else QSizePolicy.Policy.Fixed
        self.setSizePolicy(policy, policy)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_patch(self, report: WindowReport | None, shapes: Shapes = ()) -> None:
        if report is not self.report or shapes != self.shapes:
            self.report, self.shapes = report, shapes
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.report is not None:
            with QPainter(self) as painter:
                paint_patch(painter, QRectF(self.rect()), self.report, self.shapes)
