"""How a figure looks, and which steps an animation shows."""

import math
from typing import Annotated, Literal

from pydantic import Field

from app.shell.theme import CHOICES
from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters

SLIDE = 960, 540  # in points
MOST_FRAMES, USUAL_FRAMES = 1000, 60

_MOST_STEPS = 2 * 10**9  # what a slider can hold

THEMES = {name: title for name, title in CHOICES.items() if name != "system"}
VIEWS = {
    "page": msg("The whole page"),
    "main": msg("The main picture"),
    **{f"chart{number}": msg("Chart {number}", number=number) for number in range(1, 5)},
}

_Side = Annotated[int, Field(ge=240, le=7680)]
_StepNumber = Annotated[int, Field(ge=1, le=_MOST_STEPS)]
_PIXELS = (240, 3840)


class Style(Parameters):
    view: Annotated[
        Literal["page", "main", "chart1", "chart2", "chart3", "chart4"],
        Ask(
            msg("Part of the page"),
            msg("The part of the page that the figure shows."),
            choices=VIEWS,
        ),
    ] = "page"
    why: Annotated[bool, Ask(msg("With the Why panel"), msg("Adds the Why panel beside it."))] = (
        False
    )
    caption: Annotated[
        bool, Ask(msg("With the caption"), msg("Adds the step’s caption below it."))
    ] = True
    width: Annotated[_Side, Ask(msg("Width"), msg("In pixels."), slider=_PIXELS)] = 1920
    height: Annotated[_Side, Ask(msg("Height"), msg("In pixels."), slider=_PIXELS)] = 1080
    type_size: Annotated[
        int | None,
        Field(ge=6, le=40),
        Ask(
            msg("Type size"),
            msg("In points, when the figure fills a slide. Lines grow with the type."),
            when_none=msg("Auto"),
        ),
    ] = None
    theme: Annotated[
        Literal["light", "dark", "contrast"],
        Ask(msg("Theme"), msg("The figure’s colours."), choices=THEMES),
    ] = "light"

    @property
    def pixels_a_point(self) -> float:
        return max(self.width / SLIDE[0], self.height / SLIDE[1])

    @property
    def points(self) -> int:
        """Of the type. The more there is to show, the smaller it is by default."""
        return self.type_size or (13 if self.view == "page" else 17) - 2 * self.why


class Series(Parameters):
    """Steps count from 1, as in the player."""

    first: Annotated[_StepNumber, Ask(msg("First step"), msg("The step to begin with."))] = 1
    last: Annotated[
        int | None,
        Field(ge=1, le=_MOST_STEPS),
        Ask(
            msg("Last step"), msg("The step to end with."), when_none=msg("End"), none_is_most=True
        ),
    ] = None
    stride: Annotated[
        int | None,
        Field(ge=1, le=_MOST_STEPS),
        Ask(
            msg("Stride"),
            msg("How many steps lie between two frames. Left alone, it gives at most 60 frames."),
            when_none=msg("Auto"),
        ),
    ] = None
    seconds: Annotated[
        float,
        Field(ge=0.05, le=10),
        Ask(msg("Seconds a step"), msg("How long each frame stays."), step=0.05, slider=(0.05, 4)),
    ] = 1

    def stride_for(self, length: int) -> int:
        span = (self.last or length) - self.first
        return self.stride or round_stride(span, USUAL_FRAMES)

    def steps(self, length: int) -> list[int]:
        """Counted from 0. The last is always among them."""
        last, stride = self.last or length, self.stride_for(length)
        check_step(max(self.first, last), length)
        if last < self.first:
            raise StepglassError(msg("The last step must not come before the first."))
        earlier = range(self.first - 1, last - 1, stride)
        if len(earlier) >= MOST_FRAMES:
            raise StepglassError(
                msg(
                    "That is {n:,} frames, and the limit is {most:,}. Take a stride of {stride:,}, "
                    "or fewer steps.",
                    n=len(earlier) + 1,
                    most=MOST_FRAMES,
                    stride=round_stride(last - self.first, MOST_FRAMES),
                )
            )
        return [*earlier, last - 1]


def check_step(number: int, length: int) -> None:
    if not 1 <= number <= length:
        raise StepglassError(
            msg("There is no step {step:,}: the last is {last:,}.", step=number, last=length)
        )


def round_stride(span: int, frames: int) -> int:
    """The least of 1, 2, 5, 10, 20 and so on that crosses `span` steps in so many frames."""
    least = max(span / (frames - 1), 1)
    unit: int = 10 ** math.floor(math.log10(least))
    return next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
