"""Magnifies a slide to fill the screen, and lays the pen, the spotlight or a blank over it."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QFrame, QGraphicsItem, QGraphicsScene, QGraphicsView

from app.lectures.slide import Slide
from app.shell import theme
from app.widgets.icons import magnify_icons

_USUAL_ROOM = QSizeF(800, 600)  # the least that a slide gets, before it is magnified
_SPOT_RADIUS, _PEN_WIDTH, _SHADE = 80, 3.5, 0.62
_MS_UNTIL_POINTER_RESTS = 2500


class Stage(QGraphicsView):
    """One transform enlarges type, lines and marks alike, and leaves every layout as it is."""

    pointer_moved = Signal(bool)  # False once it has come to rest

    def __init__(self, slide: Slide) -> None:
        super().__init__()
        self.slide = slide
        self.growth = 1.0
        self.tool: str | None = None  # "pen" or "spotlight"
        self.is_blank = False
        self.strokes: list[QPainterPath] = []
        self._pointer = QPointF(_USUAL_ROOM.width(), _USUAL_ROOM.height()) / 2
        self._is_drawing = False
        self.setScene(QGraphicsScene(self))
        self._proxy = self.scene().addWidget(slide)
        # The pen and the spotlight then move over a finished picture.
        self._proxy.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._proxy.geometryChanged.connect(self._fit_soon)
        self._fitter = QTimer(self, singleShot=True, interval=0)
        self._fitter.timeout.connect(self.fit)
        self._rest = QTimer(self, singleShot=True, interval=_MS_UNTIL_POINTER_RESTS)
        self._rest.timeout.connect(lambda: self.pointer_moved.emit(False))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setAcceptDrops(False)
        self.viewport().setMouseTracking(True)

    @property
    def magnification(self) -> float:
        return self.transform().m11()

    def fit(self) -> None:
        """As large as asked for, unless the page on show would then not fit."""
        room = QSizeF(self.viewport().size())
        wanted = min(room.width() / _USUAL_ROOM.width(), room.height() / _USUAL_ROOM.height())
        least = QSizeF(self.slide.least_room(round(room.width() / max(wanted, 0.1))))
        scale = min(
            wanted * self.growth, room.width() / least.width(), room.height() / least.height()
        )
        if scale > 0:
            size = room / scale
            if scale != self.magnification:
                magnify_icons(scale)
                self.setTransform(QTransform.fromScale(scale, scale))
            self.setSceneRect(QRectF(QPointF(), size))
            self.slide.resize(size.toSize())

    def give_focus(self) -> None:
        self.setFocus()
        self._proxy.setFocus()

    def use(self, tool: str | None) -> None:
        self.tool = tool
        self.viewport().update()

    def blank(self, is_blank: bool) -> None:
        self.is_blank = is_blank
        self.viewport().update()

    def erase(self) -> None:
        if self.strokes:
            self.strokes, self._is_drawing = [], False
            self.viewport().update()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self.is_blank:
            painter.fillRect(rect, Qt.GlobalColor.black)
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        colours = theme.colours()
        for colour, width in ((colours.panel, _PEN_WIDTH + 2), (colours.rejected, _PEN_WIDTH)):
            pen = QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            for stroke in self.strokes:
                painter.strokePath(stroke, pen)
        if self.tool == "spotlight":
            shade = QPainterPath()
            shade.addRect(self.sceneRect().adjusted(-1, -1, 1, 1))
            shade.addEllipse(self._pointer, _SPOT_RADIUS, _SPOT_RADIUS)
            painter.fillPath(shade, theme.faded("#000000", _SHADE))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and self._takes(event):
            return True
        return super().viewportEvent(event)

    def _takes(self, event: QMouseEvent) -> bool:
        before, self._pointer = self._pointer, self.mapToScene(event.position().toPoint())
        kind, kinds = event.type(), QEvent.Type
        if self.is_blank:
            if kind == kinds.MouseButtonRelease:
                self.blank(False)
            return True
        if kind == kinds.MouseMove:
            self.pointer_moved.emit(True)
            self._rest.start()
        if self.tool == "spotlight":
            self._repaint_between(before, _SPOT_RADIUS)
        if self.tool != "pen":
            return False
        if kind == kinds.MouseButtonPress and not self._is_on_tools():
            self._is_drawing = True
            self.strokes.append(QPainterPath(self._pointer + QPointF(0.1, 0)))  # a dot, at least
        if not self._is_drawing:
            return not self._is_on_tools() and kind != kinds.MouseMove
        self.strokes[-1].lineTo(self._pointer)
        self._is_drawing = kind != kinds.MouseButtonRelease
        self._repaint_between(before, _PEN_WIDTH)
        return True

    def _is_on_tools(self) -> bool:
        under = self.slide.childAt(self._pointer.toPoint())
        return under is not None and bool(under.property("is_tool"))

    def _repaint_between(self, before: QPointF, reach: float) -> None:
        reach += 3
        area = QRectF(before, self._pointer).normalized().adjusted(-reach, -reach, reach, reach)
        self.viewport().update(self.mapFromScene(area).boundingRect())

    def _fit_soon(self) -> None:
        self._fitter.start()
