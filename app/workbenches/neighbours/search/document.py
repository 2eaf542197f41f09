"""What the Search and Speed pages add to the tab's document and selection."""

from typing import Annotated, Literal

from pydantic import Field, InstanceOf

from engine.core.parameters import Parameters
from engine.core.sources import Source
from engine.neighbours.search.lessons.choices import IndexChoice, QuerySettings, RaceSettings


class SearchDocument(Parameters):
    search_index: IndexChoice = IndexChoice()
    search_query: QuerySettings = QuerySettings()
    race: RaceSettings = RaceSettings()
    vectors: InstanceOf[Source] | None = None  # a .npy file


class SearchSelection(Parameters):
    search_point: Annotated[int, Field(ge=0)] | None = None  # among those drawn
    trial: tuple[str, int] | None = None  # a method and an effort
    speed_chart: Literal["decline", "stages"] | None = None  # the one that fills the page
