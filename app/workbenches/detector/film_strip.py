"""The pictures of a folder, side by side."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QFrame, QListView

from app.shell import theme
from app.shell.jobs import Job, Worker
from app.widgets.basics import icon_button, row
from app.widgets.icons import icon
from app.widgets.images import as_qimage
from app.widgets.painted_list import PaintedList
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.images import Picture, read_thumbnail
from engine.vision.batch import is_video

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench

_CELL = QSize(72, 54)
_MOST_THUMBNAILS = 600


def _thumbnail(source: Source, _: Progress) -> Picture:
    return read_thumbnail(source, 2 * _CELL.width())


class FilmStrip(QFrame):
    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__()
        self.hide()
        self.setProperty("role", "card")
        self._bench = bench
        self._inputs: tuple[Source, ...] = ()
        self.thumbnails: dict[int, QImage | None] = {}  # None where the file cannot be read
        self._worker = Worker(self)
        self.list = PaintedList(
            msg("Pictures"), self._paint, lambda number: self._inputs[number].name
        )
        self.list.setFlow(QListView.Flow.LeftToRight)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(_CELL.height() + theme.MEDIUM)
        self.list.picked.connect(bench.show_input)
        self.back = icon_button(
            icon("chevron-left"), msg("Previous picture (Alt+Left)"), partial(self._turn, -1)
        )
        self.forward = icon_button(
            icon("chevron-right"), msg("Next picture (Alt+Right)"), partial(self._turn, 1)
        )
        self.back.setShortcut("Alt+Left")
        self.forward.setShortcut("Alt+Right")
        row(self, self.back, self.list, self.forward, spacing=theme.TIGHT, margin=theme.TIGHT)

    def show_document(self) -> None:
        document = self._bench.document
        if document.inputs != self._inputs:
            self._inputs, self.thumbnails = document.inputs, {}
            self._worker.cancel()
        self.list.show_items(
            len(self._inputs), min(document.current, len(self._inputs) - 1), _CELL, self._inputs
        )
        is_wanted = self._bench.shows_picture and self._bench.live.camera_shot is None
        self.setVisible(len(self._inputs) > 1 and is_wanted)

    def _turn(self, by: int) -> None:
        self._bench.show_input((self._bench.document.current + by) % len(self._inputs))

    def _paint(self, painter: QPainter, cell: QRect, number: int) -> None:
        room = cell.adjusted(theme.TIGHT, theme.TIGHT, -theme.TIGHT, -theme.TIGHT)
        image, source = self.thumbnails.get(number), self._inputs[number]
        if image is not None:
            target = QRect(
                room.topLeft(), image.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            target.moveCenter(room.center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(target, image)
            return
        name = "image-broken-variant" if number in self.thumbnails else "image-outline"
        side = theme.WIDE
        spot = QRect(room.center().x() - side // 2, room.center().y() - side // 2, side, side)
        icon("movie-outline" if is_video(source) else name, "muted").paint(painter, spot)
        # Only what is in view is read: each finished thumbnail repaints, and so asks for the next.
        if number not in self.thumbnails and not is_video(source) and self._worker.progress is None:
            self._worker.submit(
                Job(_thumbnail, source),
                partial(self._keep, number),
                lambda _: self._keep(number, None),
            )

    def _keep(self, number: int, picture: Picture | None) -> None:
        if len(self.thumbnails) >= _MOST_THUMBNAILS:
            del self.thumbnails[next(iter(self.thumbnails))]
        self.thumbnails[number] = None if picture is None else as_qimage(picture).copy()
        self.list.viewport().update()
