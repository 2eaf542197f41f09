"""The settings of the two lessons. On a plane, small indexes and little effort show the most."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from engine.core.messages import Message, msg
from engine.core.methods import MethodChoice
from engine.core.parameters import Ask, Parameters, Seed
from engine.neighbours.search import settings

SHORT_TITLES = {
    "brute": msg("Brute force"),
    "kd_tree": msg("KD-tree"),
    "ball_tree": msg("Ball tree"),
    "forest": msg("Forest"),
    "graph": msg("Graph"),
    "ivf": msg("Clusters"),
    "lsh": msg("Hashing"),
}

_EFFORT = Field(ge=1, le=500)
_EFFORT_HELP = msg("The search budget (effort). More misses less, and takes longer.")

Wanted = Annotated[
    int,
    Field(ge=1, le=100),
    Ask(msg("Neighbours to find"), msg("How many a query asks for (k)."), slider=(1, 30)),
]


class _Forest(settings.ForestSettings):
    effort: Annotated[int, _EFFORT, Ask(msg("Leaves to open"), _EFFORT_HELP, slider=(1, 20))] = 3


class _Graph(settings.GraphSettings):
    effort: Annotated[
        int, _EFFORT, Ask(msg("Points in the pool"), _EFFORT_HELP, slider=(1, 40))
    ] = 8


class _Clusters(settings.ClusterSettings):
    # More borders than this would be slow to draw.
    clusters: Annotated[int | None, Field(ge=1, le=100), settings.ASK_CLUSTERS] = None
    effort: Annotated[int, _EFFORT, Ask(msg("Lists to read"), _EFFORT_HELP, slider=(1, 20))] = 2


class _Hashing(settings.HashSettings):
    effort: Annotated[int, _EFFORT, Ask(msg("Buckets to open"), _EFFORT_HELP, slider=(1, 20))] = 3


class IndexChoice(MethodChoice):
    defaults: ClassVar[dict[str, Parameters]] = {
        "brute": settings.ExactSettings(),
        "kd_tree": settings.TreeSettings(leaf_size=12),
        "ball_tree": settings.TreeSettings(leaf_size=12),
        "forest": _Forest(trees=3, leaf_size=16),
        "graph": _Graph(links=6),
        "ivf": _Clusters(rounds=5),
        "lsh": _Hashing(tables=3, bits=6),
    }
    titles: ClassVar[dict[str, Message]] = {
        **SHORT_TITLES,
        "forest": msg("Forest of planes (Annoy)"),
        "graph": msg("Small-world graph (HNSW)"),
        "ivf": msg("Cluster lists (IVF)"),
        "lsh": msg("Hashing (LSH)"),
    }

    method: str = "kd_tree"


class QuerySettings(Parameters):
    k: Wanted = 8


class RaceSettings(Parameters):
    data: Annotated[
        Literal["sample", "table", "file"],
        Ask(
            msg("Search in"),
            msg("A table’s columns of numbers are standardised. A .npy file is taken as it is."),
            choices={
                "sample": msg("Generated points"),
                "table": msg("The tab’s data"),
                "file": msg("A .npy file"),
            },
        ),
    ] = "sample"
    rows: Annotated[
        int,
        Field(ge=100, le=200_000),
        Ask(msg("Points"), msg("How many to generate."), step=100, slider=(500, 20_000)),
    ] = 5000
    dimensions: Annotated[
        int,
        Field(ge=1, le=256),
        Ask(msg("Dimensions"), msg("How many numbers describe a point."), slider=(1, 128)),
    ] = 32
    k: Wanted = 10
    timed: Annotated[
        bool,
        Ask(
            msg("Measure the time"),
            msg(
                "Shows queries a second on this computer, which vary from run to run, in place of "
                "the distances that a query computes."
            ),
        ),
    ] = False
    seed: Seed = 0

    hides_unused = True

    def unused(self) -> frozenset[str]:
        return frozenset(() if self.data == "sample" else ("rows", "dimensions"))
