"""What the Trees tab works on, and what is picked in it."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated

from pydantic import Field, InstanceOf

from engine.core.messages import msg
from engine.core.parameters import Parameters
from engine.core.sources import Source, sample_source
from engine.tables.planes import CLASSES
from engine.trees.parameters import GrowParameters, HoldOutParameters, PruneParameters

SAMPLES = {
    "penguins.csv": msg("Sample: penguins"),
    "check-ups.csv": msg("Sample: check-ups"),
    "four-points.csv": msg("Sample: 1, 2 and 3, 4"),
}
MOST_POINTS = 20_000

sample = cache(sample_source)

_Place = Annotated[int, Field(ge=0, lt=2**31)]
_Point = tuple[float, float, Annotated[int, Field(ge=0, lt=len(CLASSES))]]
_Points = Annotated[tuple[_Point, ...], Field(max_length=MOST_POINTS)]


class TreesDocument(Parameters):
    source: InstanceOf[Source] = sample("penguins.csv")
    sheet: str | None = None
    points: _Points | None = None  # in place of the table
    is_curve: bool = False
    painting: tuple[_Points, bool] | None = None  # both as last painted, to come back to
    target: str | None = None
    columns: tuple[str, ...] | None = None
    growth: GrowParameters = GrowParameters()
    hold_out: HoldOutParameters = HoldOutParameters()
    pruning: PruneParameters = PruneParameters()
    cut_in: str = ""  # the signature of the tree that `cuts` belong to
    cuts: tuple[tuple[_Place, bool], ...] = ()  # a node, and whether it was cut or restored
    axes: tuple[str, str] | None = None
    transform: str = "square"
    transformed: str | None = None  # a column; None for all


class TreesSelection(Parameters):
    node: _Place | None = None
    row: _Place | None = None  # to follow through the tree
    typed: Mapping[str, str] | None = None  # a row of one's own, in its place
