"""A lesson on A4 paper: for each scene its title, picture, caption and notes."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QTextLayout, QTextOption

from app.figures.export import Pieces, Product, in_turns
from app.figures.pdf import Pdf, pdf_of, unhinted
from app.figures.products import write_bytes
from app.figures.settings import Style
from app.figures.studio import Studio
from app.lectures.scene import Lecture, Scene
from app.shell import theme
from engine.core.messages import msg, numeral
from engine.core.progress import Progress

_PAPER = QSizeF(595, 842)
_ROOM = QRectF(56, 42, 483, 756)
_PICTURE = 1920, 960  # two scenes fit a page
_LEADING = 1.35
_INK = theme.LIGHT


def style_for(scene: Scene, style: Style) -> Style:
    """The caption is left out, to be set as text of its own."""
    width, height = _PICTURE
    return style.changed(view="page", why=scene.why, caption=False, width=width, height=height)


def handout(studio: Studio, lecture: Lecture, style: Style, path: Path) -> Product[bytes]:
    return Product(partial(_pages, studio, lecture, style), partial(write_bytes, path))


def _pages(studio: Studio, lecture: Lecture, style: Style, progress: Progress) -> Pieces[bytes]:
    progress.begin(msg("Drawing the pictures"))
    with pdf_of(_PAPER, lecture.title) as pdf:
        sheet = _Sheet(pdf, lecture.title)
        sheet.write(_Paragraph(lecture.title, 20, bold=True, after=10))
        for number, scene in enumerate(lecture.scenes):
            progress.advance(number, len(lecture.scenes))
            yield from studio.pose(style_for(scene, style), scene)
            heading = _Paragraph(f"{number + 1}. {scene.title}", 12, bold=True, after=3)
            caption = _Paragraph(studio.easel.page.player.caption.text(), 8, _INK.muted, after=4)
            notes = _Paragraph(scene.notes, 9, after=16)
            height = _ROOM.width() * _PICTURE[1] / _PICTURE[0] + 2
            sheet.keep_together(heading.height + height + caption.height + notes.height)
            sheet.write(heading)
            target = sheet.take(height).adjusted(0, 0, 0, -2)
            yield from in_turns(pdf.draw(studio.easel.drawing(), target))
            sheet.write(caption)
            sheet.write(notes)
            yield pdf.take_bytes()
    yield pdf.take_bytes()


def _font(points: int, bold: bool = False) -> QFont:
    font = unhinted(QFont())
    font.setPixelSize(points)
    font.setBold(bold)
    return font


class _Paragraph:
    """Plain text, broken into lines."""

    def __init__(
        self, text: str, points: int, colour: str = _INK.text, bold: bool = False, after: int = 0
    ) -> None:
        self.colour, self.after, self.line_height = QColor(colour), after, points * _LEADING
        self.layout = QTextLayout("\N{LINE SEPARATOR}".join(text.splitlines()), _font(points, bold))
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        self.layout.setTextOption(option)
        self.layout.beginLayout()
        while text and (line := self.layout.createLine()).isValid():
            line.setLineWidth(_ROOM.width())
        self.layout.endLayout()
        self.height = self.layout.lineCount() * self.line_height


class _Sheet:
    def __init__(self, pdf: Pdf, title: str) -> None:
        self._pdf, self._title = pdf, " ".join(title.split())
        self._top, self._number = _ROOM.top(), 1
        self._sign()

    def keep_together(self, height: float) -> None:
        """Notes of more than half a page will have to break anyway."""
        if self._top + min(height, 0.6 * _ROOM.height()) > _ROOM.bottom():
            self._pdf.writer.newPage()
            self._top, self._number = _ROOM.top(), self._number + 1
            self._sign()

    def take(self, height: float) -> QRectF:
        self.keep_together(height)
        self._top += height
        return QRectF(_ROOM.left(), self._top - height, _ROOM.width(), height)

    def write(self, paragraph: _Paragraph) -> None:
        for line in map(paragraph.layout.lineAt, range(paragraph.layout.lineCount())):
            corner = self.take(paragraph.line_height).topLeft()
            self._pdf.painter.setPen(paragraph.colour)
            line.draw(self._pdf.painter, corner)
        self._top += paragraph.after

    def _sign(self) -> None:
        painter = self._pdf.painter
        painter.setFont(_font(7))
        painter.setPen(QColor(_INK.muted))
        foot = QRectF(_ROOM.bottomLeft() + QPointF(0, 10), QSizeF(_ROOM.width(), 12))
        room = int(foot.width()) - 2 * theme.WIDE
        title = painter.fontMetrics().elidedText(self._title, Qt.TextElideMode.ElideRight, room)
        painter.drawText(foot, Qt.AlignmentFlag.AlignLeft, title)
        painter.drawText(foot, Qt.AlignmentFlag.AlignRight, numeral(self._number))
