"""The settings of the Embed lab."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed

METHODS = {
    "als": msg("ALS"),
    "sum": msg("Sum"),
    "mean": msg("Mean"),
    "max": msg("Max"),
    "min": msg("Min"),
    "decayed": msg("Decay"),
}


class EmbedSettings(Parameters):
    method: Annotated[
        Literal["als", "sum", "mean", "max", "min", "decayed"],
        Ask(
            msg("User vectors"),
            msg(
                "Those to map and export; all are compared. ALS fits a ridge regression for each "
                "user (one step of alternating least squares). The others pool the user’s items."
            ),
            choices=METHODS,
        ),
    ] = "als"
    top: Annotated[
        int,
        Field(ge=1, le=100),
        Ask(msg("Recommend"), msg("How many items each user is offered (the k of recall at k).")),
    ] = 10
    negatives: Annotated[
        int,
        Field(ge=0, le=10),
        Ask(msg("Negative items"), msg("How many unchosen items ALS draws for each chosen one.")),
    ] = 4
    penalty: Annotated[
        float,
        Field(ge=0.01, le=1000),
        Ask(
            msg("Penalty (λ)"),
            msg("Keeps an ALS vector short. A large one makes it point where the sum does."),
            step=0.1,
            slider=(0.01, 20),
            advanced=True,
        ),
    ] = 1.0
    half_life: Annotated[
        int,
        Field(ge=1, le=10_000),
        Ask(
            msg("Half-life"),
            msg(
                "In the decayed sum, an item this much older counts half. In days; "
                "without dates, in the time column’s own unit or in the user’s rows."
            ),
            slider=(1, 365),
            advanced=True,
        ),
    ] = 90
    seed: Seed = 0
