"""The usual layout of a page: the main picture, large, with linked charts below or beside it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QToolButton, QWidget

from app.shell import theme
from app.widgets.basics import icon_button, relabel, take_spare_width
from app.widgets.icons import icon
from engine.core.messages import msg

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_SHARES = [12_600, 7_400]


class Arrangement(QSplitter):
    enlarged = Signal()

    def __init__(self) -> None:
        super().__init__(_DOWN, childrenCollapsible=False, handleWidth=theme.SMALL)
        self.charts = QSplitter(_ACROSS, childrenCollapsible=False, handleWidth=theme.SMALL)
        self.is_enlarged = False
        self._shares = _SHARES

    def fill(self, main: QWidget, *charts: QWidget) -> None:
        for chart in charts:
            take_spare_width(chart)  # or the split would follow the text in its header
            self.charts.addWidget(chart)
        self.addWidget(main)
        self.addWidget(self.charts)
        self._share_room()

    def put_charts_beside(self, beside: bool, shares: Sequence[int] = _SHARES) -> None:
        """Better for a picture that is not wide."""
        if beside != (self.orientation() == _ACROSS):
            self.setOrientation(_ACROSS if beside else _DOWN)
            self.charts.setOrientation(_DOWN if beside else _ACROSS)
            self._share_room(shares)

    def setSizes(self, shares: Sequence[int]) -> None:
        self._shares = list(shares)
        super().setSizes([1, 0] if self.is_enlarged else self._shares)

    def enlarge(self, enlarged: bool) -> None:
        """Gives the main picture the charts' room. Whether there are any is up to the page."""
        if enlarged == self.is_enlarged or self.indexOf(self.charts) != 1:
            return
        self.is_enlarged = enlarged
        self.setCollapsible(1, enlarged)
        self.setHandleWidth(0 if enlarged else theme.SMALL)
        self.setSizes(self._shares)
        self.enlarged.emit()

    def enlarge_button(self) -> QToolButton:
        enlarge, shrink = msg("Hide the charts"), msg("Show the charts")

        def follow() -> None:
            name = "arrow-collapse" if self.is_enlarged else "arrow-expand"
            relabel(button, icon(name), shrink if self.is_enlarged else enlarge)

        button = icon_button(
            icon("arrow-expand"), enlarge, lambda: self.enlarge(not self.is_enlarged)
        )
        self.enlarged.connect(follow)
        return button

    def _share_room(self, shares: Sequence[int] = _SHARES) -> None:
        self.setSizes(shares)
        self.charts.setSizes([_SHARES[0]] * self.charts.count())
