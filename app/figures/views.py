"""The parts of a page that can be a figure of their own."""

from typing import Any

from PySide6.QtWidgets import QLabel, QSplitter, QTabBar, QWidget

from app.figures.settings import VIEWS
from app.shell.page import Page


def views_of(page: Page[Any, Any]) -> dict[str, QWidget]:
    """By their names in `VIEWS`."""
    return dict(zip(VIEWS, [page, *_cards_in(page.arrangement)], strict=False))


def title_of(name: str, view: QWidget) -> str:
    if name.startswith("chart"):
        headings = [each.text() for each in view.findChildren(QLabel) if _is_heading(each, view)]
        headings += [each.tabText(each.currentIndex()) for each in view.findChildren(QTabBar)]
        if headings:
            return headings[0]
    return str(VIEWS[name])


def _is_heading(label: QLabel, view: QWidget) -> bool:
    return label.property("role") == "heading" and label.isVisibleTo(view) and bool(label.text())


def _cards_in(widget: QWidget | None) -> list[QWidget]:
    if widget is None or widget.isHidden():
        return []
    if not isinstance(widget, QSplitter):
        return [widget]
    return [card for place in range(widget.count()) for card in _cards_in(widget.widget(place))]
