"""The settings of the lab on the target's variance."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed
from engine.labs.variance.estimates import Model

_OF_PARTS = {
    "middle": {"strays"},
    "two": {"model", "pieces", "centred", "percent"},
    "network": {"epochs", "hidden", "percent", "rate"},
    "ask": {"rounds", "batch", "greedy"},
}


class VarianceSettings(Parameters):
    hides_unused = True

    part: Annotated[
        Literal["middle", "two", "network", "ask"],
        Ask(
            msg("Part"),
            msg("What a loss finds, two ways to learn the variance, and a use for it."),
            choices={
                "middle": msg("Mean or median"),
                "two": msg("Two models"),
                "network": msg("One network"),
                "ask": msg("Where to ask"),
            },
            survives_reset=True,
        ),
    ] = "network"
    strays: Annotated[
        int,
        Field(ge=0, le=40),
        Ask(
            msg("Stray rows"),
            msg("Moves this share of the rows far up, to show which guess follows them."),
            unit=msg("%"),
        ),
    ] = 0
    model: Annotated[
        Model,
        Ask(
            msg("Model"),
            msg("What learns y and y². Neighbours average the same rows for both, so never clip."),
            choices={
                "curves": msg("Curves"),
                "trees": msg("Trees"),
                "neighbours": msg("Neighbours"),
            },
        ),
    ] = "curves"
    pieces: Annotated[
        int,
        Field(ge=2, le=60),
        Ask(
            msg("Flexibility"),
            msg(
                "A curve’s pieces (spline), a tree’s leaves, or the rows divided by the neighbours."
            ),
        ),
    ] = 32
    centred: Annotated[
        bool,
        Ask(
            msg("Centre y first"),
            msg("Takes the average off y, which changes where the tree for y² splits."),
        ),
    ] = False
    epochs: Annotated[
        int,
        Field(ge=1, le=500),
        Ask(msg("Epochs"), msg("Passes over the training rows."), slider=(1, 200)),
    ] = 60
    hidden: Annotated[
        int,
        Field(ge=1, le=64),
        Ask(msg("Units a layer"), msg("The width of each of the two hidden layers.")),
    ] = 32
    percent: Annotated[
        int,
        Field(ge=50, le=99),
        Ask(msg("Band should hold"), msg("The share of rows that it aims at."), unit=msg("%")),
    ] = 90
    rounds: Annotated[
        int,
        Field(ge=1, le=40),
        Ask(msg("Rounds"), msg("How many times it asks, and learns again.")),
    ] = 8
    batch: Annotated[
        int,
        Field(ge=1, le=50),
        Ask(msg("Rows a round"), msg("How many answers it asks for at a time.")),
    ] = 5
    greedy: Annotated[
        bool,
        Ask(
            msg("Only the highest"),
            msg("Otherwise rows are drawn with chances in proportion to their variance."),
        ),
    ] = False
    rate: Annotated[
        float,
        Field(ge=0.001, le=0.2),
        Ask(msg("Learning rate"), msg("The size of Adam’s first steps."), 0.001, advanced=True),
    ] = 0.03
    repeats: Annotated[
        int,
        Field(ge=2, le=20),
        Ask(msg("Repeats"), msg("So many seeds give each figure its spread."), advanced=True),
    ] = 8
    seed: Seed = 0

    @property
    def level(self) -> float:
        return self.percent / 100

    def unused(self) -> frozenset[str]:
        # Curves and neighbours are linear in the answers, so centring cancels out of them.
        used = _OF_PARTS[self.part] - (set() if self.model == "trees" else {"centred"})
        return frozenset().union(*_OF_PARTS.values()) - used
