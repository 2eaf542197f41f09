"""The usual layout of a page: the main picture, large, with linked charts below or beside it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QToolButton, QWidget

from app.shell import theme
from app.widgets.basics import icon_button, relabel, take_spare_width
from app.widgets.icons import icon
from engine.core.messages import msg

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_SHARES = [12_600, 7_400]


class Arrangement(QSplitter):
    def __init__(self) -> None:
        super().__init__(_DOWN, childrenCollapsible=False, handleWidth=theme.SMALL)
        self.charts = QSplitter(_ACROSS, childrenCollapsible=False, handleWidth=theme.SMALL)

    def fill(self, main: QWidget, *charts: QWidget) -> None:
        for chart in charts:
            take_spare_width(chart)  # or the split would follow the text in its header
            self.charts.addWidget(chart)
        self.addWidget(main)
        self.addWidget(self.charts)
        self._share_room()

    def put_charts_beside(self, beside: bool) -> None:
        """Better for a picture that is not wide."""
        if beside != (self.orientation() == _ACROSS):
            self.setOrientation(_ACROSS if beside else _DOWN)
            self.charts.setOrientation(_DOWN if beside else _ACROSS)
            self._share_room()

    def enlarge_button(self) -> QToolButton:
        enlarge, shrink = msg("Hide the charts"), msg("Show the charts")

        def toggle() -> None:
            hiding = not self.charts.isHidden()
            self.charts.setHidden(hiding)
            relabel(
                button,
                icon("arrow-collapse" if hiding else "arrow-expand"),
                shrink if hiding else enlarge,
            )

        button = icon_button(icon("arrow-expand"), enlarge, toggle)
        return button

    def _share_room(self) -> None:
        self.setSizes(_SHARES)
        self.charts.setSizes([_SHARES[0]] * self.charts.count())
