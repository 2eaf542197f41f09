"""One answer of a question, as a button. Right and wrong have a sign as well as a colour."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton

from app.shell import theme
from app.widgets.basics import plain_tip, take_spare_width
from app.widgets.icons import icon
from engine.core.messages import tr
from engine.core.quiz import Option

_SHRINKING = (1, 0.92, 0.84, 0.77, 0.7)  # a text is cut only if it is too long for the last


def draw_number(painter: QPainter, disc: QRectF, number: int, is_open: bool) -> None:
    """The same on an option and on its thing in the picture."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(theme.colours().panel), 1.5))
    painter.setBrush(QColor(theme.colour("text" if is_open else "muted")))
    painter.drawEllipse(disc)
    font = painter.font()
    font.setBold(True)
    painter.setFont(font)
    painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(number))
    painter.restore()


class OptionButton(QAbstractButton):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        take_spare_width(self)
        self.number, self.title, self.detail = number, "", ""
        self.sign = ""  # the name of an icon, once the answer is out
        self._is_open = self._is_chosen = False

    def show_option(self, option: Option, is_open: bool, is_chosen: bool) -> None:
        self._is_open, self._is_chosen = is_open, is_chosen
        self.title = " ".join(str(option.text).splitlines())
        self.detail = " ".join(str(option.clue if is_open else option.figure).splitlines())
        self.sign, verdict = "", ""
        if not is_open and option.is_right:
            self.sign, verdict = "check-bold", tr("A right answer.")
        elif is_chosen:
            self.sign, verdict = "close-thick", tr("A wrong answer.")
        self.setAccessibleName(f"{self.number}. {self.title}")
        self.setAccessibleDescription(f"{verdict} {self.detail}".strip())
        self.setToolTip(plain_tip(f"{self.title}  {self.detail}"))
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_open else Qt.CursorShape.ArrowCursor)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + theme.SMALL)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, side = theme.colours(), self.fontMetrics().height() + theme.TIGHT + 2
        tone = {"check-bold": "accepted", "close-thick": "rejected"}.get(self.sign, "")
        is_lit = self.hasFocus() or (self._is_open and self.underMouse())
        edge = tone or ("accent" if is_lit else "faint" if self._is_open else "line")
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.colour(edge)), 2 if self._is_chosen or is_lit else 1))
            washes = [theme.faded(theme.colour(tone), 0.14)] if tone else []
            for fill in (QColor(colours.panel), *washes):
                painter.setBrush(fill)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 6, 6)
            disc = QRect(theme.TIGHT + 2, (self.height() - side) // 2, side, side)
            if tone:
                icon(self.sign, tone).paint(painter, disc)
            else:
                draw_number(painter, QRectF(disc), self.number, self._is_open)
            self._write(painter, self.rect().adjusted(disc.right() + 6, 3, -theme.TIGHT, -3))

    def _write(self, painter: QPainter, room: QRect) -> None:
        colours, strong = theme.colours(), self.font()
        strong.setWeight(QFont.Weight.DemiBold)
        if not self.detail:
            strong.setPointSizeF(strong.pointSizeF() * 1.2)
        lines = [(self.title, strong, colours.text)]
        if self.detail:
            lines.append((self.detail, self.font(), colours.text if self.sign else colours.muted))
        room.setHeight(room.height() // len(lines))
        for text, font, colour in lines:
            points = font.pointSizeF()
            for share in _SHRINKING:
                font.setPointSizeF(points * share)
                painter.setFont(font)
                if painter.fontMetrics().horizontalAdvance(text) < room.width():
                    break
            painter.setPen(QColor(colour))
            shown = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideMiddle, room.width()
            )
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, shown)
            room.translate(0, room.height())
