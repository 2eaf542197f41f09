"""Photos, one at a time, on which boxes are drawn, moved, resized and removed."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.shell.jobs import Job, Worker
from app.widgets.basics import ElidedLabel, column, icon_button, label, row
from app.widgets.icons import icon
from app.widgets.image_view import Drag, ImageView
from app.widgets.marks import draw_box, draw_handle
from engine.core.errors import StepglassError
from engine.core.messages import msg, tr
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.images import Picture, read_image, with_smaller_copies
from engine.vision.annotations import Box, Marked

_HANDLE_REACH = 9  # on screen
_SMALLEST_SIDE = 4


def _read(source: Source, progress: Progress) -> list[Picture]:
    return with_smaller_copies(read_image(source, progress))


class BoxEditor(QWidget):
    edited = Signal(object, object, object)  # the photo as it was, as it is now, and the gesture
    turned = Signal(int)  # asks for another photo

    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self.photos: Sequence[Marked] = ()
        self.number = 0
        self.paint_more: Callable[[QPainter], None] = lambda _: None
        self._worker = Worker(self)
        self._wanted: Source | None = None
        self._shown: Source | None = None
        self._selected: int | None = None
        self._moving: QRectF | None = None  # where the selected box is being dragged
        self.view = ImageView(msg("The photo and its boxes"))
        self.view.setAccessibleDescription(
            tr("Enter adds a box, and Delete removes it. Shift and the arrows move it.")
        )
        self.view.paint_marks, self.view.grab_at = self._paint, self._grab_at
        self.view.clicked.connect(lambda point: self._select(self._box_at(point)))
        self.view.dragged.connect(self._drop)
        self.view.nudged.connect(lambda x, y: self._adjust(x, y, x, y))
        self.view.stretched.connect(lambda x, y: self._adjust(0, 0, x, y))
        self.name, self.place = ElidedLabel(), label(role="muted")
        self.back = icon_button(icon("chevron-left"), msg("Previous photo"), partial(self.turn, -1))
        self.forward = icon_button(icon("chevron-right"), msg("Next photo"), partial(self.turn, 1))
        self.back.setShortcut("Alt+Left")
        self.forward.setShortcut("Alt+Right")
        self.remove_button = icon_button(
            icon("trash-can-outline"), msg("Remove the selected box (Delete)"), self._remove
        )
        turning = self.back, self.place, self.forward, theme.TIGHT, self.name
        bar = row(
            None,
            *turning,
            self.remove_button,
            *self.view.zoom_buttons(),
            *controls,
            spacing=theme.TIGHT,
        )
        column(self, bar, self.view, spacing=theme.TIGHT).setStretch(1, 1)

    @property
    def boxes(self) -> tuple[Box, ...]:
        return self.photos[self.number].boxes or () if self._is_ready else ()

    def show_photos(self, photos: Sequence[Marked], number: int | None = None) -> None:
        """Unless told which, it stays on the same photo, or goes to the first new one."""
        known, sources = {each.source for each in self.photos}, [each.source for each in photos]
        if number is None:
            new = (at for at, source in enumerate(sources) if source not in known)
            number = next(new, self.number)
        self.photos, self.number = photos, max(min(number, len(photos) - 1), 0)
        source = sources[self.number] if photos else None
        if source != self._wanted:
            self._wanted, self._selected = source, None
            self.name.show_text(source.name if source else "")
            if source is not None:
                self._worker.submit(Job(_read, source), self._take, self._failed)
        self.place.setText(tr("{n:,} of {all:,}", n=self.number + bool(photos), all=len(photos)))
        for each in (self.back, self.forward):
            each.setEnabled(len(photos) > 1)
        # A box that is being drawn is not yet among the photo's, and a job may end meanwhile.
        is_there = (self._selected or 0) < len(self.boxes) + (self._moving is not None)
        self._select(self._selected if is_there else None)

    def turn(self, by: int) -> None:
        self.turned.emit((self.number + by) % len(self.photos))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._is_ready:
            centre = self.view.to_picture(QRectF(self.view.rect()).center())
            reach = QPointF(1, 1) * 2 * theme.WIDE / self.view.pixel_size
            self._put(len(self.boxes), QRectF(centre - reach, centre + reach))
        else:
            event.ignore()

    @property
    def _is_ready(self) -> bool:
        return self._shown is not None and self._shown == self._wanted

    def _take(self, copies: list[Picture]) -> None:
        self._shown = self._wanted
        self.view.set_picture(copies)
        self.view.show()

    def _failed(self, error: StepglassError) -> None:
        self._shown = None
        self.name.show_text(str(error.message))
        self.view.hide()

    def _select(self, box: int | None) -> None:
        self._selected = box
        self.remove_button.setEnabled(box is not None)
        self.view.update()

    def _box_at(self, point: QPointF) -> int | None:
        around = [at for at, box in enumerate(self.boxes) if QRectF(*box).contains(point)]
        return min(around, key=lambda at: self.boxes[at][2], default=None)

    def _grab_at(self, start: QPointF) -> tuple[Drag, Qt.CursorShape] | None:
        def drag(box: int, place: Callable[[QPointF], QRectF], point: QPointF) -> None:
            self._moving = place(point).normalized()
            self._select(box)

        if not self._is_ready:
            return None
        for box, rect in enumerate(QRectF(*each) for each in self.boxes):
            if (
                start - rect.bottomRight()
            ).manhattanLength() * self.view.pixel_size < _HANDLE_REACH:
                resize = partial(drag, box, partial(QRectF, rect.topLeft()))
                return resize, Qt.CursorShape.SizeFDiagCursor
        if (inside := self._box_at(start)) is not None:
            rect = QRectF(*self.boxes[inside])
            move = partial(drag, inside, lambda point: rect.translated(point - start))
            return move, Qt.CursorShape.SizeAllCursor
        return partial(drag, len(self.boxes), partial(QRectF, start)), Qt.CursorShape.CrossCursor

    def _drop(self) -> None:
        rect, self._moving = self._moving, None
        if rect is not None and self._selected is not None:
            self._put(self._selected, rect)

    def _adjust(self, *sides: int) -> None:
        if self._selected is not None:
            step = max(round(2 / self.view.pixel_size), 1)
            rect = QRectF(*self.boxes[self._selected]).adjusted(*(step * each for each in sides))
            self._put(self._selected, rect, gesture=("keys", self.number, self._selected))

    def _put(self, box: int, rect: QRectF, gesture: object = None) -> None:
        boxes, within = self.boxes, (rect & self.view.picture_rect).toRect()
        if min(within.width(), within.height()) >= _SMALLEST_SIDE:
            self._tell((*boxes[:box], within.getRect(), *boxes[box + 1 :]), gesture)
        self._select(box if box < len(self.boxes) else None)

    def _remove(self) -> None:
        if (box := self._selected) is not None:
            self._select(None)
            self._tell((*self.boxes[:box], *self.boxes[box + 1 :]), None)

    def _tell(self, boxes: Sequence[object], gesture: object) -> None:
        photo = self.photos[self.number]
        self.edited.emit(photo, photo.changed(boxes=boxes), gesture)

    def _paint(self, painter: QPainter) -> None:
        if not self._is_ready:
            return
        rects = dict(enumerate(QRectF(*box) for box in self.boxes))
        if self._moving is not None and self._selected is not None:
            rects[self._selected] = self._moving
        marks = theme.ON_PICTURES
        for box, rect in rects.items():
            colour = marks.chosen if box == self._selected else marks.candidate
            draw_box(painter, placed := self.view.to_screen().mapRect(rect), colour, dashed=True)
            if box == self._selected:
                draw_handle(painter, placed.bottomRight(), colour)
        self.paint_more(painter)
