"""Shows a figure as large as there is room for."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.figures.settings import Style
from app.shell import theme
from engine.core.messages import tr

_OVERSAMPLING = 1.5  # so that it stays sharp when the dialog grows


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Preview"))
        self.picture = QImage()
        self.setMinimumSize(16 * theme.WIDE, 9 * theme.WIDE)

    def shrink_for(self, style: Style) -> float:
        fitting = min(self.width() / style.width, self.height() / style.height)
        return fitting * max(self.devicePixelRatio(), _OVERSAMPLING)

    def show_picture(self, picture: QImage) -> None:
        self.picture = picture
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        with QPainter(self) as painter:
            if self.picture.isNull():
                painter.setPen(QColor(theme.colours().muted))
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter, tr("Drawing the preview…"))
                return
            size = QSizeF(self.picture.size()).scaled(
                room.size(), Qt.AspectRatioMode.KeepAspectRatio
            )
            target = QRectF(QPointF(), size)
            target.moveCenter(room.center())
            painter.fillRect(target.toRect().adjusted(-1, -1, 1, 1), QColor(theme.colours().faint))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(target.toRect(), self.picture)
