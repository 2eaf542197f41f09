"""The settings of a training."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed

_Side = Annotated[int, Field(ge=6, le=96)]
_Count = Annotated[int, Field(ge=10, le=50_000)]


class TrainParameters(Parameters):
    hides_unused = True

    stages: Annotated[
        int,
        Field(ge=1, le=100),
        Ask(
            msg("Most stages"),
            msg("Training ends sooner if the backgrounds no longer fool the cascade."),
            slider=(1, 25),
        ),
    ] = 15
    boosting: Annotated[
        Literal["discrete", "gentle"],
        Ask(
            msg("Boosting"),
            msg(
                "Discrete AdaBoost, as in the 2001 paper, gives each feature one vote, for or "
                "against. Gentle AdaBoost gives each side its own, and needs fewer features."
            ),
            choices={"discrete": msg("Discrete"), "gentle": msg("Gentle")},
        ),
    ] = "discrete"
    shape: Annotated[
        Literal["cascade", "single", "both"],
        Ask(
            msg("Build"),
            msg(
                "A cascade of small stages; one large classifier that goes by the sign of its "
                "votes; or a cascade with such a classifier as its last stage."
            ),
            choices={
                "cascade": msg("A cascade"),
                "single": msg("One classifier"),
                "both": msg("Both in a row"),
            },
        ),
    ] = "cascade"
    rounds: Annotated[
        int,
        Field(ge=1, le=2000),
        Ask(
            msg("Its features"),
            msg("How many features the one large classifier has (boosting rounds)."),
            slider=(1, 300),
        ),
    ] = 50
    hit_rate: Annotated[
        float,
        Field(ge=0.5, le=1),
        Ask(
            msg("A stage keeps"),
            msg("The share of the positives that each stage must let through (hit rate)."),
            step=0.001,
            slider=(0.95, 1),
        ),
    ] = 0.995
    false_alarm: Annotated[
        float,
        Field(ge=0.001, le=0.9),
        Ask(
            msg("A stage lets slip"),
            msg(
                "A stage grows until no more than this share of its negatives passes "
                "(false-alarm rate)."
            ),
            step=0.01,
            slider=(0.01, 0.9),
        ),
    ] = 0.5
    width: Annotated[
        _Side,
        Ask(
            msg("Window width"),
            msg("Every sample is brought to this size. Nothing smaller can be found."),
            unit=msg("px"),
            slider=(12, 48),
            advanced=True,
        ),
    ] = 24
    height: Annotated[
        _Side,
        Ask(
            msg("Window height"),
            msg("Give the window the shape of the object."),
            unit=msg("px"),
            slider=(12, 48),
            advanced=True,
        ),
    ] = 24
    num_pos: Annotated[
        _Count,
        Ask(
            msg("Positives a stage"),
            msg("How many samples of the object each stage learns from."),
            slider=(100, 5000),
            advanced=True,
        ),
    ] = 1000
    num_neg: Annotated[
        _Count,
        Ask(
            msg("Negatives a stage"),
            msg("How many windows are mined from the backgrounds for each stage."),
            slider=(100, 5000),
            advanced=True,
        ),
    ] = 1000
    held_out: Annotated[
        float,
        Field(ge=0, le=0.5),
        Ask(
            msg("Held out"),
            msg("This share of the positives is never trained on, and gives an honest hit rate."),
            step=0.01,
            advanced=True,
        ),
    ] = 0.1
    distort: Annotated[
        bool,
        Ask(
            msg("Add distorted copies"),
            msg(
                "Turn, shift and relight the examples: three copies for every ten, "
                "or as many as it takes to have enough positives."
            ),
            advanced=True,
        ),
    ] = True
    max_angle: Annotated[
        float,
        Field(ge=0, le=180),
        Ask(
            msg("Turn them up to"),
            msg("How far a distorted copy may lean, either way."),
            unit=msg("°"),
            slider=(0, 45),
            advanced=True,
        ),
    ] = 15.0
    mirror: Annotated[
        bool,
        Ask(
            msg("Mirror the positives"),
            msg("For an object whose mirror image counts too, such as a face."),
            advanced=True,
        ),
    ] = False
    turn_backgrounds: Annotated[
        bool,
        Ask(
            msg("Turn the backgrounds"),
            msg(
                "Also mine them mirrored, sideways and upside down: eight times the windows. "
                "Leave it off if that could turn something in them into the object."
            ),
            advanced=True,
        ),
    ] = False
    wide_lines: Annotated[
        bool,
        Ask(
            msg("Lines of any width"),
            msg(
                "Also try lines whose centre is wider or narrower than their sides, compared by "
                "mean intensity. That is about four times the features."
            ),
            advanced=True,
        ),
    ] = False
    max_features: Annotated[
        int,
        Field(ge=1, le=2000),
        Ask(
            msg("Largest stage"),
            msg("A stage ends at this many features, even if it lets too many negatives slip."),
            slider=(1, 300),
            advanced=True,
        ),
    ] = 200
    seed: Seed = 0

    def unused(self) -> frozenset[str]:
        of_stages = {"stages", "hit_rate", "false_alarm", "max_features"}
        unused = {"cascade": {"rounds"}, "single": of_stages, "both": set()}[self.shape]
        return frozenset(unused if self.distort else {*unused, "max_angle"})

    @property
    def small_stages(self) -> int:
        return 0 if self.shape == "single" else self.stages

    @property
    def all_stages(self) -> int:
        return self.small_stages + (self.shape != "cascade")
