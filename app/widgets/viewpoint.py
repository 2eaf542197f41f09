"""How far a view is zoomed in, and on what, in a form that suits any size of window."""

from typing import Protocol, runtime_checkable

from PySide6.QtWidgets import QWidget

from app.widgets.arrangement import Arrangement

Viewpoint = tuple[float, float, float]  # the zoom, and the centre as shares across and down
WHOLE: Viewpoint = (1, 0.5, 0.5)


@runtime_checkable
class Zoomable(Protocol):
    def viewpoint(self) -> Viewpoint: ...

    def look_from(self, viewpoint: Viewpoint) -> None: ...


def zoomable_views(within: QWidget) -> list[Zoomable]:
    """The main picture's first."""
    charts = [each.charts for each in within.findChildren(Arrangement)]
    views = sorted(
        (each for each in within.findChildren(QWidget) if hasattr(each, "look_from")),
        key=lambda view: any(each.isAncestorOf(view) for each in charts),
    )
    return [each for each in views if isinstance(each, Zoomable)]
