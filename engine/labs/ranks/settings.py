"""The settings of the lab on very many classes."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed


class RankSettings(Parameters):
    hides_unused = True

    part: Annotated[
        Literal["training", "rows"],
        Ask(
            msg("Part"),
            msg("Train a model on each loss, or see what the loss makes of single rows."),
            choices={"training": msg("Train and compare"), "rows": msg("Row by row")},
            survives_reset=True,
        ),
    ] = "training"
    weights: Annotated[
        Literal["falling", "first", "top", "equal"],
        Ask(
            msg("Your α"),
            msg("αᵢ is the cost of slipping from rank i to i + 1. Edit them in the Why panel."),
            choices={
                "falling": msg("Falling, as 1/i"),
                "first": msg("Only the first"),
                "top": msg("Only the m-th"),
                "equal": msg("All equal"),
            },
        ),
    ] = "falling"
    top: Annotated[
        int,
        Field(ge=2, le=100),
        Ask(msg("Shortlist (m)"), msg("The true class should be among the top m."), slider=(2, 30)),
    ] = 5
    surrogate: Annotated[
        Literal["warp", "smooth"],
        Ask(
            msg("Train on"),
            msg("The loss has no slope to follow, so training uses a stand-in (a surrogate)."),
            choices={"warp": msg("Samples (WARP)"), "smooth": msg("A smooth bound")},
        ),
    ] = "warp"
    epochs: Annotated[
        int,
        Field(ge=1, le=60),
        Ask(msg("Passes (epochs)"), msg("How often training goes through the rows.")),
    ] = 10
    classes: Annotated[
        int,
        Field(ge=5, le=300),
        Ask(msg("Sample’s classes"), msg("How many the generated sample has."), advanced=True),
    ] = 60
    rate: Annotated[
        float,
        Field(ge=0.05, le=3),
        Ask(msg("Learning rate"), msg("The size of the first steps."), step=0.05, advanced=True),
    ] = 0.5
    seed: Seed = 0
