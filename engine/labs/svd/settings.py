"""The settings of the SVD lab."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed

HIGHEST_RANK = 200


class SvdSettings(Parameters):
    hides_unused = True

    part: Annotated[
        Literal["matrix", "photo", "fit", "pca"],
        Ask(
            msg("Part"),
            msg("What to take apart."),
            choices={
                "matrix": msg("A 2×2 matrix"),
                "photo": msg("A photo"),
                "fit": msg("Least squares"),
                "pca": msg("A table (PCA)"),
            },
            survives_reset=True,
        ),
    ] = "photo"
    rank: Annotated[
        int,
        Field(ge=1, le=HIGHEST_RANK),
        Ask(msg("Rank"), msg("How many layers, each a column times a row, are added up.")),
    ] = 24
    example: Annotated[
        Literal["general", "symmetric", "shear", "turn", "flat"],
        Ask(
            msg("Matrix"),
            msg("A matrix to start from. Its numbers can be edited in the Why panel."),
            choices={
                "general": msg("Lopsided"),
                "symmetric": msg("Symmetric"),
                "shear": msg("A shear"),
                "turn": msg("A quarter turn"),
                "flat": msg("Flat (singular)"),
            },
        ),
    ] = "general"
    turn: Annotated[
        int,
        Field(ge=-180, le=180),
        Ask(
            msg("Then turn by"),
            msg("Degrees. A turn leaves the singular values alone, but not the eigenvalues."),
        ),
    ] = 0
    problem: Annotated[
        Literal["tall", "wide", "ill", "table"],
        Ask(
            msg("Problem"),
            msg("Tall has more rows than columns, wide fewer; ill-conditioned ones are alike."),
            choices={
                "tall": msg("Tall"),
                "wide": msg("Wide"),
                "ill": msg("Ill-conditioned"),
                "table": msg("A table"),
            },
        ),
    ] = "tall"
    terms: Annotated[
        int,
        Field(ge=4, le=20),
        Ask(msg("Columns"), msg("How many terms the polynomial has: one column for each.")),
    ] = 13
    components: Annotated[
        int,
        Field(ge=1, le=10),
        Ask(msg("Components kept"), msg("How many directions stand in for all the columns.")),
    ] = 2
    standardise: Annotated[
        bool,
        Ask(msg("Same scale"), msg("Divide each column by its standard deviation (standardise).")),
    ] = True
    seed: Seed = 0

    def unused(self) -> frozenset[str]:
        used = {
            "matrix": {"example", "turn"},
            "photo": {"rank", "seed"},
            "fit": {"problem", "seed", "standardise" if self.problem == "table" else "terms"},
            "pca": {"components", "standardise", "seed"},
        }
        return frozenset(type(self).model_fields) - used[self.part] - {"part"}
