"""The settings of growing a tree, and of choosing how far to prune it."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed


class GrowParameters(Parameters):
    max_depth: Annotated[
        int | None,
        Field(ge=0, le=100_000),
        Ask(
            msg("Depth"),
            msg("The most questions from the root to a leaf."),
            when_none=msg("No limit"),
            none_is_most=True,
            slider=(1, 20),
        ),
    ] = None
    min_leaf: Annotated[
        int,
        Field(ge=1, le=1_000_000),
        Ask(
            msg("Rows in a leaf, at least"),
            msg("No split may leave fewer rows on one side."),
            slider=(1, 50),
        ),
    ] = 1
    min_split: Annotated[
        int,
        Field(ge=2, le=1_000_000),
        Ask(
            msg("Rows to split, at least"),
            msg("A node with fewer rows stays a leaf."),
            slider=(2, 100),
            advanced=True,
        ),
    ] = 2
    criterion: Annotated[
        Literal["gini", "entropy"],
        Ask(
            msg("Impurity"),
            msg("How mixed a node’s classes are. Numbers always use the squared error."),
            choices={"gini": msg("Gini"), "entropy": msg("Entropy")},
            advanced=True,
        ),
    ] = "gini"
    gaps: Annotated[
        Literal["learn", "both"],
        Ask(
            msg("A row with a gap"),
            msg("Goes to the side that suits training best, or down both sides with weights."),
            choices={"learn": msg("Takes the better side"), "both": msg("Goes both ways")},
            advanced=True,
        ),
    ] = "learn"
    task: Annotated[
        Literal["classes", "number"] | None,
        Ask(
            msg("Predict"),
            msg("Auto takes words, and whole numbers with up to 10 values, for classes."),
            choices={"classes": msg("Classes"), "number": msg("A number")},
            when_none=msg("Auto"),
            advanced=True,
        ),
    ] = None


class HoldOutParameters(Parameters):
    validation_share: Annotated[
        float,
        Field(ge=0.05, le=0.5),
        Ask(msg("Validation"), msg("The share of rows that judge the pruning."), step=0.05),
    ] = 0.2
    test_share: Annotated[
        float,
        Field(ge=0.05, le=0.5),
        Ask(msg("Test"), msg("The share of rows that take no part in any choice."), step=0.05),
    ] = 0.2
    seed: Seed = 0


class PruneParameters(Parameters):
    hides_unused = True

    cost: Annotated[
        Literal["impurity", "error"],
        Ask(
            msg("Loss"),
            msg("What α is traded against. For a number the two are the same."),
            choices={"impurity": msg("Impurity"), "error": msg("Error rate")},
        ),
    ] = "impurity"
    judge: Annotated[
        Literal["cross_validation", "validation"],
        Ask(
            msg("Choose α by"),
            msg("Cross-validation within the training rows, or the validation rows."),
            choices={
                "cross_validation": msg("Cross-validation"),
                "validation": msg("Validation rows"),
            },
        ),
    ] = "cross_validation"
    rule: Annotated[
        Literal["one_se", "minimum"],
        Ask(
            msg("Rule"),
            msg("The least error, or the smallest tree within one standard error of it."),
            choices={"one_se": msg("Small (1 SE)"), "minimum": msg("Least error")},
        ),
    ] = "one_se"
    folds: Annotated[
        int,
        Field(ge=2, le=20),
        Ask(msg("Folds"), msg("Each of so many parts is held out once."), advanced=True),
    ] = 5

    def unused(self) -> frozenset[str]:
        return frozenset({"folds"} if self.judge == "validation" else ())
