"""Records what widgets paint as shapes, texts and bitmaps, for SVG and PDF.

Qt's own SVG and PDF devices ignore the edges of widgets, so a list would spill out of its card.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QLine, QLineF, QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontInfo,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTextItem,
    QTransform,
)

from app.figures.bitmaps import as_areas, with_square_pixels

_Feature, _Metric = QPaintEngine.PaintEngineFeature, QPaintDevice.PaintDeviceMetric
# Qt makes bitmaps of these by itself.
_LEFT_TO_QT = _Feature.PatternBrush | _Feature.RadialGradientFill | _Feature.ConicalGradientFill
_NO_PEN, _NO_BRUSH = QPen(Qt.PenStyle.NoPen), QBrush()
_HAIRLINE = 0.75  # of a widget's pixel


@dataclass(frozen=True)
class Shape:
    path: QPainterPath
    pen: QPen
    brush: QBrush
    is_smooth: bool = True


@dataclass(frozen=True)
class Text:
    text: str
    place: QTransform  # of the left end of its baseline
    width: float
    font: QFont  # its size is in pixels
    colour: QColor


@dataclass(frozen=True)
class Bitmap:
    target: QRectF
    image: QImage
    is_photo: bool


Mark = Shape | Text | Bitmap


@dataclass(frozen=True)
class Group:
    clip: QRectF
    opacity: float
    marks: list[Mark] = field(default_factory=list)


@dataclass(frozen=True)
class Drawing:
    """All is in the figure's pixels."""

    width: int
    height: int
    groups: list[Group] = field(default_factory=list)


class Recorder(QPaintDevice):
    def __init__(self, width: int, height: int, scale: float, dots_an_inch: int) -> None:
        super().__init__()
        self.drawing = Drawing(width, height)
        self._engine, self._dots_an_inch = _Engine(self.drawing, scale), dots_an_inch

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return {
            _Metric.PdmWidth: self.drawing.width,
            _Metric.PdmHeight: self.drawing.height,
            _Metric.PdmDepth: 32,
            _Metric.PdmDevicePixelRatio: 1,
            _Metric.PdmDevicePixelRatioScaled: int(self.devicePixelRatioFScale()),
        }.get(metric, self._dots_an_inch)


class _State:
    def __init__(self, engine: QPaintEngine, whole: QRectF, scale: float) -> None:
        painter, edges = engine.painter(), engine.systemClip()
        self.place, self.opacity = painter.deviceTransform(), painter.opacity()
        self.clip = whole if edges.isEmpty() else whole & QRectF(edges.boundingRect())
        if painter.hasClipping():
            self.clip &= self.place.mapRect(painter.clipBoundingRect())
        self.is_smooth = painter.testRenderHint(QPainter.RenderHint.Antialiasing)
        self.blends = painter.testRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.pen, self.brush = QPen(painter.pen()), QBrush(painter.brush())
        growth = scale if self.pen.isCosmetic() else abs(self.place.determinant()) ** 0.5
        self.pen.setWidthF((self.pen.widthF() or _HAIRLINE) * growth)
        self.pen.setCosmetic(False)
        if self.brush.style() == Qt.BrushStyle.LinearGradientPattern:
            self.brush.setTransform(self.place)


class _Engine(QPaintEngine):
    def __init__(self, drawing: Drawing, scale: float) -> None:
        super().__init__(_Feature.AllFeatures & ~_LEFT_TO_QT)
        self._groups, self._scale = drawing.groups, scale
        self._whole = QRectF(0, 0, drawing.width, drawing.height)
        self._known_state: _State | None = None

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: Any) -> None:
        self._known_state = None

    @property
    def _state(self) -> _State:
        if self._known_state is None:
            self._known_state = _State(self, self._whole, self._scale)
        return self._known_state

    def drawPath(self, path: QPainterPath) -> None:
        self._add_shape(path, self._state.brush)

    def drawRects(self, rects: Sequence[QRect | QRectF]) -> None:  # type: ignore[override]
        for rect in rects:
            path = QPainterPath()
            path.addRect(QRectF(rect))
            self._add_shape(path, self._state.brush, self._state.is_smooth)

    def drawLines(self, lines: Sequence[QLine | QLineF]) -> None:  # type: ignore[override]
        path = QPainterPath()
        for line in lines:
            path.moveTo(line.p1())
            path.lineTo(line.p2())
        self._add_shape(path, _NO_BRUSH)

    def drawPolygon(  # type: ignore[override]
        self, points: Sequence[QPoint | QPointF], mode: QPaintEngine.PolygonDrawMode
    ) -> None:
        path, is_open = QPainterPath(), mode == QPaintEngine.PolygonDrawMode.PolylineMode
        path.addPolygon(QPolygonF([QPointF(each) for each in points]))
        if not is_open:
            path.closeSubpath()
        self._add_shape(path, _NO_BRUSH if is_open else self._state.brush)

    def drawPoints(self, points: Sequence[QPoint | QPointF]) -> None:  # type: ignore[override]
        state, path = self._state, QPainterPath()
        side, is_round = state.pen.widthF(), state.pen.capStyle() == Qt.PenCapStyle.RoundCap
        path.setFillRule(Qt.FillRule.WindingFill)
        add, dot = path.addEllipse if is_round else path.addRect, QRectF(0, 0, side, side)
        for point in points:
            dot.moveCenter(state.place.map(QPointF(point)))
            add(dot)
        self._add(Shape(path, _NO_PEN, state.pen.brush()), path.controlPointRect())

    def drawTextItem(self, point: QPointF, item: QTextItem) -> None:  # type: ignore[override]
        state, font, used = self._state, QFont(item.font()), QFontInfo(item.font())
        font.setFamily(used.family())
        font.setPixelSize(max(used.pixelSize(), 1))
        font.setUnderline(False)  # Qt draws these as lines of their own
        font.setStrikeOut(False)
        place = QTransform.fromTranslate(point.x(), point.y()) * state.place
        room = QRectF(0, -item.ascent(), item.width(), item.ascent() + item.descent())
        if item.text().strip():
            text = Text(item.text(), place, item.width(), font, state.pen.color())
            self._add(text, place.mapRect(room))

    def drawPixmap(
        self, target: QRectF | QRect, pixmap: QPixmap | QImage, source: QRectF | QRect
    ) -> None:
        self.drawImage(target, pixmap.toImage() if isinstance(pixmap, QPixmap) else pixmap, source)

    def drawImage(
        self, target: QRectF | QRect, image: QImage, source: QRectF | QRect, flags: Any = None
    ) -> None:
        state, source = self._state, QRectF(source)
        target = state.place.mapRect(QRectF(target))
        if source.isEmpty() or not target.intersects(state.clip):
            return
        across, down = target.width() / source.width(), target.height() / source.height()
        corner = target.x() - across * source.x(), target.y() - down * source.y()
        place = QTransform(across, 0, 0, down, *corner)
        in_view = place.inverted()[0].mapRect(target & state.clip).toAlignedRect() & image.rect()
        image, target = image.copy(in_view), place.mapRect(QRectF(in_view))
        image.setDevicePixelRatio(1)
        if state.blends or across <= 1:
            self._add(Bitmap(target, image, not image.hasAlphaChannel()), target)
        elif (areas := as_areas(image, target)) is None:
            self._add(Bitmap(target, with_square_pixels(image, across), False), target)
        else:
            for colour, path in areas:
                self._add(Shape(path, _NO_PEN, QBrush(colour), is_smooth=False), target)

    def _add_shape(self, path: QPainterPath, brush: QBrush, is_smooth: bool = True) -> None:
        pen, path = self._state.pen, self._state.place.map(path)
        reach = pen.widthF()
        room = path.controlPointRect().adjusted(-reach, -reach, reach, reach)
        self._add(Shape(path, pen, brush, is_smooth), room)

    def _add(self, mark: Mark, room: QRectF) -> None:
        state, groups = self._state, self._groups
        if not room.intersects(state.clip):
            return
        if not groups or (groups[-1].clip, groups[-1].opacity) != (state.clip, state.opacity):
            groups.append(Group(state.clip, state.opacity))
        groups[-1].marks.append(mark)
