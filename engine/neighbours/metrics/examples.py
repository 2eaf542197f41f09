"""Which distance the Distances page shows, and on what."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg, tr
from engine.core.methods import MethodChoice
from engine.core.parameters import Ask, Parameters

REACH = 10  # how far from 0 a point may lie on each axis
LEAST_P = 0.1
MOST_CHARACTERS = {"jaccard": 200, "levenshtein": 24, "hamming": 200}
MOST_CATEGORIES = 12

_Coordinate = Annotated[float, Field(ge=-REACH, le=REACH)]
Point = tuple[_Coordinate, _Coordinate]
_Sentence = Annotated[str, Field(max_length=MOST_CHARACTERS["jaccard"])]
_Word = Annotated[str, Field(max_length=MOST_CHARACTERS["levenshtein"])]
_Row = Annotated[str, Field(max_length=MOST_CHARACTERS["hamming"])]


class MinkowskiParameters(Parameters):
    p: Annotated[
        float | None,
        Field(ge=LEAST_P, le=1000),
        Ask(
            msg("Power (p)"),
            msg("1 is Manhattan, 2 is Euclid, and the far right, ∞, is Chebyshev."),
            step=0.05,
            when_none=msg("∞"),
            none_is_most=True,
            slider=(0.25, 6),
        ),
    ] = 2


class CosineParameters(Parameters):
    given_as: Annotated[
        Literal["complement", "angle"],
        Ask(
            msg("Give it as"),
            msg("Both rank neighbours alike, but only the angle keeps the triangle inequality."),
            choices={"complement": msg("1 − similarity"), "angle": msg("The angle")},
        ),
    ] = "complement"


class Measure(MethodChoice):
    defaults = {  # noqa: RUF012
        "minkowski": MinkowskiParameters(),
        "cosine": CosineParameters(),
        "jaccard": Parameters(),
        "levenshtein": Parameters(),
        "hamming": Parameters(),
    }
    titles = {  # noqa: RUF012
        "minkowski": msg("Points (Minkowski)"),
        "cosine": msg("Directions (cosine)"),
        "jaccard": msg("Shared words (Jaccard)"),
        "levenshtein": msg("Edits (Levenshtein)"),
        "hamming": msg("Categories (Hamming)"),
    }

    method: str = "minkowski"


class Examples(Parameters):
    """What each distance is tried on, under its name. The words are in the user's language."""

    minkowski: tuple[Point, Point, Point] = ((0, 0), (3, 4), (3.5, 0))
    cosine: tuple[Point, Point] = ((2, 0.5), (0.5, 1.5))
    jaccard: tuple[_Sentence, _Sentence] = Field(
        default_factory=lambda: (
            tr("The cat sat on the warm mat"),
            tr("A dog sat on the mat by the door"),
        )
    )
    levenshtein: tuple[_Word, _Word] = Field(default_factory=lambda: (tr("kitten"), tr("sitting")))
    hamming: tuple[_Row, _Row] = Field(
        default_factory=lambda: (
            tr("red, small, round, sweet, summer"),
            tr("red, large, round, sour, summer"),
        )
    )
