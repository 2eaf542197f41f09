"""What the Neighbours tab works on, and what is picked in it."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from app.shell.table_bench import Points, TableDocument
from app.workbenches.neighbours.metrics.document import MetricsDocument, MetricsSelection
from app.workbenches.neighbours.search.document import SearchDocument, SearchSelection
from engine.neighbours.parameters import (
    ColumnParameters,
    FitParameters,
    ModelParameters,
    SplitParameters,
)
from engine.tables.planes import ready_set


class NeighboursDocument(TableDocument, MetricsDocument, SearchDocument):
    points: Points | None = ready_set("moons")
    model: ModelParameters = ModelParameters()
    mean_of: str | None = None  # the column that encodes categories; None for the target
    splitting: SplitParameters = SplitParameters()
    split_by: str | None = None  # the column of times or groups
    fitting: FitParameters = FitParameters()
    selecting: ColumnParameters = ColumnParameters()


class NeighboursSelection(MetricsSelection, SearchSelection):
    """It starts afresh whenever other data is opened."""

    query: tuple[float, float] | None = None  # on the plane, in the table's units
    row: Annotated[int, Field(ge=0)] | None = None  # of the problem: the query's other values
    typed: Mapping[str, str] = {}  # the query's texts and categories
    brush_is_on: bool = False  # a drag on painted points adds more, and leaves the query
