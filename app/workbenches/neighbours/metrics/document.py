"""What the Distances and Bend pages add to the tab's document and selection."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.parameters import Parameters
from engine.neighbours.metrics.bending import BendParameters, Pair
from engine.neighbours.metrics.examples import Examples, Measure

MOST_CLICKED = 500


class MetricsDocument(Parameters):
    measure: Measure = Measure()
    examples: Examples = Field(default_factory=Examples)
    bending: BendParameters = BendParameters()
    bend_sample: Literal["stripes", "people"] | None = "stripes"  # in place of the tab's data
    bend_sample_over: str = ""  # the tab's data when that was chosen; newer data takes over
    clicked_pairs: Annotated[tuple[Pair, ...], Field(max_length=MOST_CLICKED)] = ()
    clicked_on: int = 0  # the fingerprint of their rows


class MetricsSelection(Parameters):
    bent_row: Annotated[int, Field(ge=0)] | None = None
    pairs_similar: bool | None = None  # what two clicks make; None if a click only inspects
