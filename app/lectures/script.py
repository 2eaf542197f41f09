"""How a built-in lesson is written: each scene's words are made from its page's real result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from app.lectures.scene import Scene
from app.widgets.viewpoint import Viewpoint
from engine.core.messages import Message
from engine.core.parameters import Parameters


@dataclass(frozen=True)
class Told:
    """Steps count from 0, or back from the end if negative. Without `last`, the scene runs to
    the end."""

    title: Message
    notes: Message
    first: int = -1
    last: int = -1
    stride: int = 1
    select: Mapping[str, Any] = field(default_factory=dict)
    zoom: Viewpoint | None = None  # of the page's first view that can zoom

    def fill(self, draft: Scene, steps: int) -> Scene:
        return draft.changed(
            title=str(self.title),
            notes=str(self.notes),
            first=range(steps)[self.first],
            last=range(steps)[self.last],
            stride=self.stride,
            length=steps,
            selection=draft.selection.changed(**self.select),
            zooms=() if self.zoom is None else (self.zoom,),
        )


Tell = Callable[[Any], Told]


@dataclass(frozen=True)
class Cue:
    """A scene before its page has computed."""

    fields: Mapping[str, Any]
    tell: Tell


class Script:
    def __init__(self) -> None:
        self.cues: list[Cue] = []

    def scene(
        self,
        page: str,
        document: Parameters,
        *,
        selection: Parameters | None = None,
        why: bool = False,
        charts: bool = True,
        pins: tuple[str, ...] = (),
    ) -> Callable[[Tell], Tell]:
        state = {"page": page, "document": document, "selection": selection}

        def add(tell: Tell) -> Tell:
            self.cues.append(Cue(state | {"why": why, "charts": charts, "pins": pins}, tell))
            return tell

        return add
