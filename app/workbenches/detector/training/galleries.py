"""Small pictures in a grid, and the mined negatives in a column for each stage."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QSizePolicy

from app.shell import theme
from app.widgets.images import as_qimage
from app.widgets.painted_list import PaintedList
from app.workbenches.detector.patch import Shapes, fitted, paint_shapes
from engine.core.messages import Message, msg, tr
from engine.images import Picture
from engine.vision.training.lesson import TrainingLesson
from engine.vision.training.mining import Mined
from engine.vision.training.patches import Stack, mean_picture, most_alike
from engine.vision.training.words import one_in

_STRIPE = 4
_NARROWEST_COLUMN = 36


def paint_window(painter: QPainter, room: QRectF, pixels: Picture, shapes: Shapes = ()) -> QRectF:
    image = as_qimage(pixels)
    target = fitted(image.size().toSizeF(), room)
    painter.drawImage(target, image)
    paint_shapes(painter, target, image.size().toSizeF(), shapes)
    return target


@dataclass(frozen=True, eq=False)
class Tile:
    pixels: Picture
    words: object
    colour: str = ""  # of a stripe below it; a name in `theme.Colours`
    shapes: Shapes = ()


class Gallery(PaintedList):
    def __init__(self, name: Message, side: int = 52) -> None:
        super().__init__(name, self._paint, lambda place: self.tile(place).words)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(side + 2)
        self.when_empty: object = ""
        self.tile: Callable[[int], Tile]
        self.side = side
        self.fills = False  # a few tiles then grow to take the room
        self.resized.connect(self._share_width)

    def show_tiles(
        self, count: int, tile: Callable[[int], Tile], marked: int | None = None
    ) -> None:
        self.tile = tile
        self.show_items(count, marked, self._cell(count), tile)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect(), flags, str(self.when_empty))

    def _cell(self, count: int) -> QSize:
        room = max(self.width() - theme.LARGE, self.side)  # a scroll bar may come
        columns = max(round(room / (self.side * max(self.window().width() / 1500, 1))), 1)
        if self.fills:
            fit = (n for n in range(2, columns) if -(-count // n) * (room // n) < self.height())
            columns = next(fit, columns)
        return QSize(room // columns, room // columns)

    def _share_width(self) -> None:
        if self.count:
            self.show_tiles(self.count, self.tile, self.marked)

    def _paint(self, painter: QPainter, cell: QRect, place: int) -> None:
        tile = self.tile(place)
        target = paint_window(
            painter, QRectF(cell.adjusted(3, 3, -3, -3)), tile.pixels, tile.shapes
        )
        if tile.colour:
            target.setTop(target.bottom() - _STRIPE)
            painter.fillRect(target, QColor(theme.colour(tile.colour)))


class MinedColumns(PaintedList):
    """The last column is the object itself, which those before it come ever closer to."""

    def __init__(self) -> None:
        super().__init__(msg("Each stage’s negatives"), self._paint, lambda at: self._words(at))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._lesson: TrainingLesson
        self._stages = 0
        self._columns: dict[Mined, tuple[Picture, Stack]] = {}
        self.resized.connect(lambda: self._lay_out(self.marked) if self.count else None)

    def show_stages(self, lesson: TrainingLesson, stages: int, marked: int | None) -> None:
        self._lesson, self._stages = lesson, stages
        known = (each.mined for each in lesson.stages if each.mined in self._columns)
        self._columns = {mined: self._columns[mined] for mined in known}
        self._lay_out(marked)

    def _lay_out(self, marked: int | None) -> None:
        even = (self.width() - 2) // (len(self._lesson.stages) + 1)
        width = min(max(even, _NARROWEST_COLUMN), self.height() // 2)
        size = QSize(width, self.height() - theme.MEDIUM)
        self.show_items(self._stages + 1, marked, size, (self._lesson, self._stages))

    def _column(self, mined: Mined) -> tuple[Picture, Stack]:
        if mined not in self._columns:
            some, positive = mined.windows[:1000], self._lesson.mean_positive
            self._columns[mined] = mean_picture(some), most_alike(some, positive, 24)
        return self._columns[mined]

    def _words(self, place: int) -> str:
        if place == self._stages:
            return tr("The positives: their mean, and some of them")
        mined = self._lesson.stages[place].mined
        return tr(
            "The negatives of stage {stage}: {rate} of the backgrounds’ windows got this far.",
            stage=place + 1,
            rate=one_in(mined.fooled / max(mined.searched, 1)),
        )

    def _paint(self, painter: QPainter, cell: QRect, place: int) -> None:
        if is_object := place == self._stages:
            mean, windows = self._lesson.mean_positive, self._lesson.training.positives
        else:
            mean, windows = self._column(self._lesson.stages[place].mined)
        painter.setPen(QColor(theme.colour("accepted" if is_object else "text")))
        title = tr("Object") if is_object else str(place + 1)
        painter.drawText(cell, Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextDontClip, title)
        left, width = cell.left() + 3, cell.width() - 6
        top = cell.top() + painter.fontMetrics().height() + 2
        tallest = max((cell.bottom() - top - theme.MEDIUM) // 4 - 3, 1)  # the mean and three more
        height = min(width * mean.shape[0] // mean.shape[1], tallest)
        paint_window(painter, QRectF(left, top, width, height), mean)
        tops = range(top + height + theme.MEDIUM, cell.bottom() - height, height + 3)
        for top, pixels in zip(tops, windows, strict=False):
            paint_window(painter, QRectF(left, top, width, height), pixels)
