"""A PDF of drawings and text, handed on page by page. Lengths are in points."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPageSize, QPainter, QPdfWriter

from app.figures.recording import Bitmap, Drawing, Shape, Text
from app.shell.tasks import Task

_IMAGES_KEPT = 4


@contextmanager
def pdf_of(size: QSizeF, title: str) -> Iterator["Pdf"]:
    """Its last bytes are ready once the block has ended."""
    pdf = Pdf(size, title)
    with pdf.painter:
        yield pdf


class Pdf:
    def __init__(self, size: QSizeF, title: str) -> None:
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self.writer = writer = QPdfWriter(self._buffer)
        writer.setTitle(title)
        writer.setCreator("Stepglass")
        writer.setResolution(72)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, matchPolicy=exactly))
        writer.setPageMargins(QMarginsF())
        self.painter = QPainter(writer)
        self._images: dict[bytes, QImage] = {}

    def take_bytes(self) -> bytes:
        """Those that were written since the last call."""
        content = bytes(self._buffer.data().data())
        self._buffer.close()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly | QBuffer.OpenModeFlag.Truncate)
        return content

    def draw(self, drawing: Drawing, target: QRectF) -> Task:
        painter = self.painter
        for group in drawing.groups:
            painter.save()
            try:
                painter.translate(target.topLeft())
                painter.scale(target.width() / drawing.width, target.height() / drawing.height)
                painter.setClipRect(group.clip)
                painter.setOpacity(group.opacity)
                for mark in group.marks:
                    if isinstance(mark, Shape):
                        painter.setPen(mark.pen)
                        painter.setBrush(mark.brush)
                        painter.drawPath(mark.path)
                    elif isinstance(mark, Text):
                        self._write(mark)
                    else:
                        self._place(mark)
                    yield
            finally:
                painter.restore()

    def _write(self, text: Text) -> None:
        painter, font = self.painter, unhinted(text.font)
        before, width = painter.transform(), QFontMetricsF(font).horizontalAdvance(text.text)
        painter.setTransform(text.place, combine=True)
        painter.scale(text.width / width if width else 1, 1)  # a screen's letters are hinted
        painter.setFont(font)
        painter.setPen(text.colour)
        painter.drawText(QPointF(), text.text)
        painter.setTransform(before)

    def _place(self, bitmap: Bitmap) -> None:
        """Qt stores an image once only if it is given the very same object."""
        image = bitmap.image
        key = hashlib.sha256(image.constBits()).digest() + str(image.width()).encode()
        self._images[key] = image = self._images.pop(key, image)
        if len(self._images) > _IMAGES_KEPT:
            del self._images[next(iter(self._images))]
        self.painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering, not bitmap.is_photo)
        self.painter.drawImage(bitmap.target, image)


def unhinted(font: QFont) -> QFont:
    result = QFont(font)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result
