"""What can be set."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed


class RulesSettings(Parameters):
    hides_unused = True

    rows: Annotated[
        int,
        Field(ge=10, le=5000),
        Ask(
            msg("Training rows"),
            msg("The most labelled rows to learn from. A third of the table is always held out."),
            step=10,
            slider=(10, 1400),
        ),
    ] = 1000
    model: Annotated[
        Literal["tree", "forest", "linear"],
        Ask(
            msg("Model"),
            msg("What learns from the labels. The linear one is a logistic regression."),
            choices={"tree": msg("Tree"), "forest": msg("Forest"), "linear": msg("Linear")},
        ),
    ] = "tree"
    depth: Annotated[
        int,
        Field(ge=1, le=12),
        Ask(msg("Depth"), msg("The most questions that a tree may ask about a row.")),
    ] = 5
    slips: Annotated[
        int,
        Field(ge=0, le=50),
        Ask(
            msg("Simulated slips"),
            msg("How often the simulated experts say the opposite. Your own labels stay as given."),
            unit=msg("%"),
        ),
    ] = 3
    seed: Seed = 0

    def unused(self) -> frozenset[str]:
        return frozenset({"depth"} if self.model == "linear" else ())
