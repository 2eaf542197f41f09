"""How far a view is zoomed in, and on what, in a form that suits any size of window."""

from typing import Protocol, runtime_checkable

from PySide6.QtWidgets import QWidget

Viewpoint = tuple[float, float, float]  # the zoom, and the centre as shares across and down
WHOLE: Viewpoint = (1, 0.5, 0.5)


@runtime_checkable
class Zoomable(Protocol):
    def viewpoint(self) -> Viewpoint: ...

    def look_from(self, viewpoint: Viewpoint) -> None: ...


def zoomable_views(within: QWidget) -> list[Zoomable]:
    children = within.findChildren(QWidget)
    return [each for each in children if hasattr(each, "look_from") and isinstance(each, Zoomable)]
