"""The settings of the lab on few positives."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed


class FewSettings(Parameters):
    hides_unused = True

    part: Annotated[
        Literal["shuffle", "codes"],
        Ask(
            msg("Part"),
            msg("See noise separate the training rows, or narrow the columns with an autoencoder."),
            choices={"shuffle": msg("Shuffled labels"), "codes": msg("Autoencoder")},
            survives_reset=True,
        ),
    ] = "shuffle"
    positives: Annotated[
        int,
        Field(ge=2, le=500),
        Ask(
            msg("Positive rows"),
            msg("How many labelled positives the classifier learns from, if there are so many."),
            slider=(2, 48),
        ),
    ] = 24
    negatives: Annotated[
        int,
        Field(ge=2, le=1000),
        Ask(
            msg("Negative rows"),
            msg("How many labelled negatives it learns from, if there are so many."),
            slider=(2, 400),
        ),
    ] = 96
    noise: Annotated[
        int,
        Field(ge=0, le=300),
        Ask(msg("Noise columns"), msg("Adds so many columns of pure noise to the table."), step=10),
    ] = 0
    width: Annotated[
        int,
        Field(ge=1, le=32),
        Ask(
            msg("Code width"),
            msg("How many numbers the narrow layer holds. PCA gets as many components."),
            slider=(1, 12),
        ),
    ] = 2
    epochs: Annotated[
        int,
        Field(ge=1, le=200),
        Ask(msg("Epochs"), msg("Passes over the training rows."), slider=(1, 100)),
    ] = 30
    strength: Annotated[
        int,
        Field(ge=-3, le=4),
        Ask(
            msg("Penalty (log)"),
            msg("How hard large weights are held back (L2), as a power of ten: 0 is 1, 2 is 100."),
        ),
    ] = 0
    repeats: Annotated[
        int,
        Field(ge=2, le=10),
        Ask(msg("Repeats"), msg("So many seeds give each figure its spread."), advanced=True),
    ] = 5
    seed: Seed = 0

    @property
    def penalty(self) -> float:
        return 10.0**self.strength

    def unused(self) -> frozenset[str]:
        return frozenset({"width", "epochs"} if self.part == "shuffle" else ())
