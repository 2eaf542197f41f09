"""What can be set."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed
from engine.labs.worth.profit import Prices


class WorthSettings(Parameters):
    hides_unused = True

    part: Annotated[
        Literal["alerts", "churn", "checklist"],
        Ask(
            msg("Part"),
            msg("What alerts earn, whom to send a coupon, or what to agree before a project."),
            choices={"alerts": msg("Alerts"), "churn": msg("Churn"), "checklist": msg("Checklist")},
            survives_reset=True,
        ),
    ] = "alerts"
    gain: Annotated[
        float,
        Field(ge=1, le=1_000_000),
        Ask(
            msg("Gain (g)"),
            msg("What a true alert that is acted on, or a customer who is kept, is worth."),
            step=5,
            slider=(1, 300),
        ),
    ] = 100
    cost: Annotated[
        float,
        Field(ge=0, le=1_000_000),
        Ask(
            msg("Cost (c)"),
            msg("What it costs to act on one alert, or to send one coupon."),
            slider=(0, 100),
        ),
    ] = 20
    upkeep: Annotated[
        float,
        Field(ge=0, le=1_000_000_000),
        Ask(
            msg("Upkeep"),
            msg("What the model costs to run for 1,000 cases, even if nobody listens to it."),
            step=100,
            slider=(0, 10_000),
        ),
    ] = 2000
    ignored: Annotated[
        int,
        Field(ge=0, le=100),
        Ask(
            msg("Alerts ignored"),
            msg("The share of alerts that nobody acts on, in the case where they are ignored."),
            step=5,
            unit=msg("%"),
        ),
    ] = 80
    coupons: Annotated[
        int,
        Field(ge=1, le=100),
        Ask(msg("Coupons for"), msg("The share of customers who get one."), unit=msg("%")),
    ] = 20
    overlap: Annotated[
        int,
        Field(ge=0, le=100),
        Ask(
            msg("Works on anyone"),
            msg("In the simulation: at 0 a coupon keeps only bargain hunters, at 100 all alike."),
            step=5,
            unit=msg("%"),
        ),
    ] = 0
    seed: Seed = 0

    @property
    def prices(self) -> Prices:
        return Prices(self.gain, self.cost, self.upkeep)

    def unused(self) -> frozenset[str]:
        return frozenset({"upkeep", "ignored"} if self.part == "churn" else {"coupons", "overlap"})
