"""What the Trees tab works on, and what is picked in it."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from app.shell.table_bench import TableDocument
from engine.core.messages import msg
from engine.core.parameters import Parameters
from engine.trees.parameters import GrowParameters, HoldOutParameters, PruneParameters

SAMPLES = {
    "penguins.csv": msg("Sample: penguins"),
    "check-ups.csv": msg("Sample: check-ups"),
    "four-points.csv": msg("Sample: 1, 2 and 3, 4"),
}

_Place = Annotated[int, Field(ge=0, lt=2**31)]


class TreesDocument(TableDocument):
    growth: GrowParameters = GrowParameters()
    hold_out: HoldOutParameters = HoldOutParameters()
    pruning: PruneParameters = PruneParameters()
    cut_in: str = ""  # the signature of the tree that `cuts` belong to
    cuts: tuple[tuple[_Place, bool], ...] = ()  # a node, and whether it was cut or restored
    transform: str = "square"
    transformed: str | None = None  # a column; None for all


class TreesSelection(Parameters):
    node: _Place | None = None
    row: _Place | None = None  # to follow through the tree
    typed: Mapping[str, str] | None = None  # a row of one's own, in its place
    gains_of: str | None = None  # the column in the chart of gains; None for the best
    by_alpha: bool = False  # the errors are drawn against α, not the leaves
    importance: bool = False  # shown in place of the errors on held-out rows
    regions_beside: bool | None = None  # the tree; None: only while painting
