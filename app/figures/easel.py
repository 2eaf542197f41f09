"""Lays a view out at a figure's size, out of sight, and paints it."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import Any

from PySide6.QtCore import QAbstractAnimation, QPoint, QSize, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QFontInfo, QImage, QPaintDevice, QPainter
from PySide6.QtWidgets import QWidget

from app.figures.loan import Loan
from app.figures.recording import Drawing, Recorder
from app.figures.settings import Style
from app.figures.views import views_of
from app.shell import theme
from app.shell.page import Page
from app.shell.tasks import Task
from app.widgets.basics import column, label, row
from app.widgets.viewpoint import WHOLE, Viewpoint
from engine.core.errors import StepglassError
from engine.core.messages import msg

OUT_OF_SIGHT = QPoint(-20_000, 0)

_LAYOUT_ROUNDS = 4  # a change of size takes several turns of the event loop to reach every widget
_WHY_LETTERS = 40
_LEAST_PAGE, _LEAST_CARD = QSize(620, 380), QSize(240, 180)  # below these, little is left but type
_AS_PRINTED = """
QComboBox, QComboBox:hover, QComboBox:focus { border-color: transparent; }
QComboBox::down-arrow { image: none; }
QScrollBar::handle, QSplitter::handle:hover { background: transparent; }
"""
_UNFRAMED = 'QFrame[role="card"] { border-color: transparent; }'


class Easel(QWidget):
    """It borrows the page's own widgets, so nothing is computed again and all of their state shows.

    As a child of the bench it has the window's style sheet, and counts as visible.
    """

    def __init__(self, page: Page[Any, Any], style: Style) -> None:
        views = views_of(page)
        if style.view not in views:
            raise StepglassError(
                msg(
                    "This page has no view “{view}”. Choose one of {names}.",
                    view=style.view,
                    names=", ".join(views),
                )
            )
        super().__init__(page.bench)
        self.page, self.look, self.scale = page, style, 1.0
        self._first_step = page.player.step
        self._waits = page.bench.worker.progress is None  # a camera's work never ends
        self._loan = Loan(page, [views[style.view], *([page.why] if style.why else [])])
        is_framed = style.view == "page" or style.why
        self.setStyleSheet(_AS_PRINTED + ("" if is_framed else _UNFRAMED))
        self._caption, self._counter = label(role="caption", wrap=True), label(role="muted")
        self._caption.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self._counter.hide()
        self._footer = QWidget(self, visible=style.caption)
        footer = row(self._footer, self._caption, self._counter, spacing=theme.LARGE)
        footer.setStretch(0, 1)
        footer.setContentsMargins(theme.MEDIUM, 0, theme.MEDIUM, theme.TIGHT)
        why = self._why = QWidget(self, visible=style.why)
        why.setFixedWidth(_WHY_LETTERS * self.fontMetrics().horizontalAdvance("0"))
        column(why, *self._loan.widgets[1:])
        body = row(None, self._loan.widgets[0], why)
        body.setStretch(0, 1)
        self._layout = column(self, body, self._footer, margin=theme.SMALL)
        self._layout.setStretch(0, 1)
        self._layout.setSizeConstraint(self._layout.SizeConstraint.SetNoConstraint)
        for each in self._loan.widgets:
            each.show()
        self._loan.hide_controls()
        self._caption.setText(page.player.caption.text())
        self.move(OUT_OF_SIGHT)
        self._fit()
        self.show()

    @property
    def points(self) -> float:
        """The size that the type came to. It shrinks where the view would not fit."""
        return self.scale * QFontInfo(self.font()).pixelSize() / self.look.pixels_a_point

    def arrange(self, zooms: Sequence[Viewpoint] | None = None) -> Task:
        """Unless told otherwise, the views look at what they did on the page."""
        yield from self._settle()
        self._fit()
        yield from self._settle()
        yield from self.go_to(self.page.player.step)
        if zooms is None:
            self._loan.keep_viewpoints()
        else:
            for view, zoom in zip(self._loan.zoomables, chain(zooms, repeat(WHOLE)), strict=False):
                view.look_from(zoom)
        self._end_animations()

    def make_room_for(self, steps: Iterable[int]) -> Task:
        """Adds a counter, and keeps the picture from jumping with the length of the captions."""
        player, tallest = self.page.player, 0
        self._counter.setFixedWidth(player.counter.width())
        self._counter.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._counter.show()
        yield from self._settle()
        assert player.trace is not None
        for step in steps:
            self._caption.setText(str(player.trace.caption(step)))
            tallest = max(tallest, self._caption.heightForWidth(self._caption.width()))
            yield
        self._caption.setMinimumHeight(tallest)

    def go_to(self, step: int) -> Task:
        player = self.page.player
        player.seek(step)
        self._caption.setText(player.caption.text())
        self._counter.setText(player.counter.text())
        yield from self._settle()

    def picture(self, shrink: float = 1) -> QImage:
        image = QImage(
            QSize(self.look.width, self.look.height) * shrink, QImage.Format.Format_RGB32
        )
        self._paint_on(image, self.scale * shrink)
        return image

    def drawing(self) -> Drawing:
        recorder = Recorder(self.look.width, self.look.height, self.scale, self.logicalDpiY())
        self._paint_on(recorder, self.scale)
        return recorder.drawing

    def take_down(self) -> None:
        self._loan.give_back()
        self.hide()
        self.deleteLater()
        self.page.player.seek(self._first_step)
        self._end_animations()
        self._loan.restore_places()

    def _fit(self) -> None:
        look, least = self.look, self._layout.minimumSize()
        legible = _LEAST_PAGE if look.view == "page" else _LEAST_CARD
        least = least.expandedTo(legible + QSize(self._why.width() * look.why, 0))
        wanted = look.points * look.pixels_a_point / QFontInfo(self.font()).pixelSize()
        self.scale = min(wanted, look.width / least.width(), look.height / least.height())
        self.resize(int(look.width / self.scale), int(look.height / self.scale))

    def _settle(self) -> Task:
        while self._waits and not self._end_animations():
            yield
        for _ in range(_LAYOUT_ROUNDS):
            self._loan.hide_controls()
            yield
        self._end_animations()

    def _end_animations(self) -> bool:
        """Returns whether the bench is now at rest."""
        for each in self.page.bench.findChildren(QVariantAnimation):
            if each.state() == QAbstractAnimation.State.Running:
                each.setCurrentTime(each.duration())
        return bool(self.page.bench.settled)

    def _paint_on(self, device: QPaintDevice, scale: float) -> None:
        with QPainter(device) as painter:
            painter.fillRect(0, 0, device.width(), device.height(), QColor(theme.colours().panel))
            painter.scale(scale, scale)
            self.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
