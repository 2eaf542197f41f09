"""What a lesson is made of."""

from typing import TYPE_CHECKING, Annotated, Self

from pydantic import Field, model_validator

from app.shell.bench_state import Moment
from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.parameters import Parameters

if TYPE_CHECKING:
    from app.shell.tab_host import AnyBench

MOST_SCENES, MOST_CLICKS = 1000, 10_000
LONGEST_TITLE, LONGEST_NOTES = 200, 20_000

_Step = Annotated[int, Field(ge=0, lt=2**31)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Viewpoint = tuple[Annotated[float, Field(ge=1, le=1e6)], _Share, _Share]
_Title = Annotated[str, Field(max_length=LONGEST_TITLE)]


class Scene(Moment):
    tab: str
    title: _Title = ""
    notes: Annotated[str, Field(max_length=LONGEST_NOTES)] = ""
    first: _Step = 0
    last: _Step = 0
    stride: Annotated[int, Field(ge=1, lt=2**31)] = 1
    moment: _Step | None = None  # the step on show when it was added
    length: _Step = 0  # of its trace; 0 if unknown
    zooms: tuple[_Viewpoint, ...] = ()  # one for each view of the page that can zoom
    pins: tuple[str, ...] = ()
    charts: bool = True
    why: bool = False

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.last < self.first:
            raise ValueError("last")
        return self

    @property
    def steps(self) -> list[int]:
        """Those that the clicker stops at. The last is always among them."""
        stride = max(self.stride, (self.last - self.first) // MOST_CLICKS + 1)
        return [*range(self.first, self.last, stride), self.last]

    @property
    def steps_in_all(self) -> int:
        return max(self.length, self.last + 1)

    @property
    def pictured_step(self) -> int:
        """The one that stands for the scene."""
        moment = self.last if self.moment is None else self.moment
        return moment if self.first < moment <= self.last else self.last

    def looks_like(self, other: "Scene") -> bool:
        """Whatever their words and steps."""
        return self.selection is other.selection and self.page == other.page

    def read_by(self, bench: "AnyBench") -> Self:
        if self.page not in bench.page_names():
            raise StepglassError(
                msg("It holds a page that this version of Stepglass does not have.")
            )
        return super().read_by(bench)


class Lecture(Parameters):
    title: _Title = ""
    scenes: Annotated[tuple[Scene, ...], Field(max_length=MOST_SCENES)] = ()

    @property
    def tabs(self) -> list[str]:
        return [scene.tab for scene in self.scenes]

    def spliced(self, start: int, stop: int, *scenes: Scene) -> Self:
        return self.changed(scenes=(*self.scenes[:start], *scenes, *self.scenes[stop:]))

    def moved(self, number: int, to: int) -> Self:
        return self.spliced(number, number + 1).spliced(to, to, self.scenes[number])
