"""What the Tables tab works on, and what is picked in it."""

from functools import cache
from typing import Annotated, Literal

from pydantic import Field, InstanceOf

from engine.cleaning.actions import Actions
from engine.cleaning.rules import FillRule, OutlierRule
from engine.cleaning.view import View
from engine.core.messages import msg
from engine.core.parameters import Parameters
from engine.core.sources import Source, sample_source
from engine.imputation.multiple import MultipleParameters
from engine.imputation.punching import PunchParameters
from engine.tables.parameters import ReadParameters

SAMPLES = {
    "check-ups.csv": msg("Sample: check-ups"),
    "penguins.csv": msg("Sample: penguins"),
    "far-point.csv": msg("Sample: a far point"),
    "off-the-line.csv": msg("Sample: off the line"),
}

sample = cache(sample_source)

_Row = Annotated[int, Field(ge=0, lt=2**32)]
_Place = _Row | None


class TablesDocument(Parameters):
    source: InstanceOf[Source] = sample("check-ups.csv")
    reading: ReadParameters = ReadParameters()
    real_numbers: tuple[str, ...] = ()  # they look like codes for gaps, but the user said no
    actions: Actions = ()
    view: View = View()
    outliers: OutlierRule = OutlierRule()
    axes: tuple[str, str] | None = None  # None: those that show the chosen row best
    fill: FillRule = FillRule()
    hiding: PunchParameters = PunchParameters()
    many: MultipleParameters = MultipleParameters()
    target: str | None = None  # of the stacking test
    learner: Literal["linear", "forest"] = "linear"


class TablesSelection(Parameters):
    row: _Place = None  # in the table as read
    column: str | None = None
    action: _Place = None  # in the history; then the Why panel shows it and not the cell
    axes: tuple[str, str] | None = None  # held while points are picked on them
    lassoed: tuple[_Row, ...] = ()  # they count while no single row is chosen
    to_scale: bool = False  # far points are drawn where they are
