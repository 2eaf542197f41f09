"""Takes widgets out of a page for a while, and puts everything back as it was."""

import math
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QSplitter,
    QStackedWidget,
    QTableView,
    QWidget,
)
from shiboken6 import isValid

from app.shell.page import Page
from app.widgets.viewpoint import zoomable_views


class Loan:
    def __init__(self, page: Page[Any, Any], widgets: Sequence[QWidget]) -> None:
        self.widgets = widgets
        self._homes = [_Home(each) for each in widgets]
        self._shares = [(each, each.sizes()) for each in page.findChildren(QSplitter)]
        self.zoomables = zoomable_views(page)
        self._viewpoints = [each.viewpoint() for each in self.zoomables]
        self._scrolls = [
            (bar, bar.value()) for each in widgets for bar in each.findChildren(QScrollBar)
        ]
        self._hidden: list[QWidget] = []

    def hide_controls(self) -> None:
        """Again after each step, which may bring new ones."""
        for widget in self.widgets:
            for each in widget.findChildren(QWidget):
                each.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
                if _is_control(each) and each.isVisibleTo(widget):
                    each.hide()
                    self._hidden.append(each)

    def keep_viewpoints(self) -> None:
        """Only where a change of size has moved one, as a tree would also be laid out anew."""
        for view, viewpoint in zip(self.zoomables, self._viewpoints, strict=True):
            if viewpoint[0] > 1 and math.dist(viewpoint, view.viewpoint()) > 1e-3:
                view.look_from(viewpoint)

    def give_back(self) -> None:
        for each in filter(isValid, self._hidden):
            each.show()
        for home in self._homes:
            home.take_back()
        for splitter, sizes in self._shares:
            QSplitter.setSizes(
                splitter, sizes
            )  # an Arrangement's own would take them as its shares

    def restore_places(self) -> None:
        """Once the page is at its old step again."""
        self.keep_viewpoints()
        for bar, value in self._scrolls:
            if isValid(bar):
                bar.setValue(value)


def _is_control(widget: QWidget) -> bool:
    """A chip states a fact, and a table's corner holds its place."""
    parent = widget.parentWidget()
    if isinstance(widget, QLineEdit):
        return not widget.text() and not isinstance(parent, QAbstractSpinBox | QComboBox)
    is_content = widget.property("role") == "chip" or isinstance(parent, QTableView)
    return isinstance(widget, QAbstractButton) and not is_content


class _Home:
    def __init__(self, widget: QWidget) -> None:
        parent = widget.parentWidget()
        assert isinstance(parent, QSplitter | QStackedWidget)
        self._widget, self._parent = widget, parent
        self._index, self._size = parent.indexOf(widget), widget.size()

    def take_back(self) -> None:
        self._parent.insertWidget(self._index, self._widget)
        if isinstance(self._parent, QStackedWidget):
            self._parent.setCurrentWidget(self._widget)
        self._widget.show()
        self._widget.resize(self._size)
