"""What the pages of the Neighbours tab have in common."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, TypeVar

from PySide6.QtGui import QResizeEvent

from app.shell.jobs import Job
from app.shell.page import Page
from app.shell.workbench import Export
from engine.core.progress import Progress
from engine.neighbours.scene import Request, Scenes

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench  # noqa: F401

Result = TypeVar("Result")

_WIDE = 1.5  # a page's width against its height, as on a projector


class NeighboursPage(Page["NeighboursBench", Result]):
    uses_data: ClassVar[bool] = True  # else the panel with the table or points is hidden
    other_fields: ClassVar[tuple[str, ...]] = ()  # of the document, that only this page edits
    # Of the picture and its charts: one above the other, and side by side on a wide page.
    shares: ClassVar[tuple[list[int], list[int]] | None] = None
    _is_wide: bool | None = None

    def job_on_data(self, function: Callable[..., Result], *arguments: object) -> Job[Result]:
        """`function(scene, *arguments, progress)`, with the `Scene` of the tab's table or points.

        Give that scene to `bench.show_scene` with the result, for the Input panel.
        """
        return Job(_on_scene, self.bench.scenes, self.bench.request, function, *arguments)

    def exports(self) -> list[Export]:
        return []

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() > _WIDE * self.height()
        if self.shares is not None and is_wide != self._is_wide:
            self._is_wide = is_wide
            self.arrangement.put_charts_beside(is_wide)
            self.arrangement.setSizes(self.shares[is_wide])


def _on_scene(
    scenes: Scenes, request: Request, function: Callable[..., Result], *arguments: object
) -> Result:
    progress = arguments[-1]
    assert isinstance(progress, Progress)
    return function(scenes(request, progress), *arguments)
