"""How each kind of index is built."""

from typing import Annotated

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed

MOST_BITS = 18
ASK_CLUSTERS = Ask(
    msg("Clusters"),
    msg("Each keeps a list of its points (nlist). Automatic is the root of their number."),
    when_none=msg("Automatic"),
    slider=(1, 40),
)

LeafSize = Annotated[
    int,
    Field(ge=2, le=10_000),
    Ask(
        msg("Points in a leaf"),
        msg("A group of at most this many is not halved again (leaf size)."),
        slider=(2, 64),
    ),
]


class Seeded(Parameters):
    seed: Seed = 0


class ExactSettings(Parameters):
    seed: int = 0  # ignored, but taken, so that one call suits all methods


class TreeSettings(ExactSettings):
    leaf_size: LeafSize = 32


class ForestSettings(Seeded):
    trees: Annotated[
        int,
        Field(ge=1, le=500),
        Ask(
            msg("Trees"),
            msg("What one tree cuts off from a query, another may keep beside it."),
            slider=(1, 16),
        ),
    ] = 32
    leaf_size: LeafSize = 128


class GraphSettings(Seeded):
    links: Annotated[
        int,
        Field(ge=2, le=256),
        Ask(msg("Links a point"), msg("The most that a point may have (degree)."), slider=(2, 16)),
    ] = 32
    build_effort: Annotated[
        int,
        Field(ge=1, le=5000),
        Ask(
            msg("Care in building"),
            msg("From how many near points a new one picks its links (efConstruction)."),
            slider=(1, 200),
            advanced=True,
        ),
    ] = 128


class ClusterSettings(Seeded):
    clusters: Annotated[int | None, Field(ge=1, le=100_000), ASK_CLUSTERS] = None
    rounds: Annotated[
        int,
        Field(ge=0, le=100),
        Ask(msg("Rounds"), msg("How often the centres move (k-means)."), slider=(0, 20)),
    ] = 8


class HashSettings(Seeded):
    tables: Annotated[
        int,
        Field(ge=1, le=128),
        Ask(msg("Tables"), msg("Each has planes of its own (hash tables)."), slider=(1, 16)),
    ] = 16
    bits: Annotated[
        int | None,
        Field(ge=1, le=MOST_BITS),
        Ask(
            msg("Planes a table"),
            msg("Each gives one bit of a point’s code. Automatic aims at 16 points a bucket."),
            when_none=msg("Automatic"),
        ),
    ] = None
