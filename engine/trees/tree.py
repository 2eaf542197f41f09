"""A tree as flat arrays. Pruning never changes it: a mask says which nodes count as leaves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.tables.matrix import Matrix

Floats = NDArray[np.float64]
Nodes = NDArray[np.int32]
Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]

NONE = -1


@dataclass(frozen=True, eq=False)
class Problem:
    """A table as a tree sees it."""

    inputs: Matrix  # every row of the table
    target: str
    classes: tuple[str, ...] | None  # None if the target is a number
    answers: Floats  # one a row: the number, or the class's place; NaN where the target is a gap


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and a parent comes before its children. Each array has one a node."""

    problem: Problem
    rows: Rows  # those that it was grown on
    left: Nodes  # NONE at a leaf, as are `right` and `column`
    right: Nodes
    parent: Nodes
    depth: Nodes
    column: Nodes
    threshold: Floats  # a number up to it goes left; NaN for a category, inf to set gaps apart
    gaps_left: Floats  # how much of a row with a gap goes left: 0, 1, or a share in between
    weight: Floats  # training rows; a fraction where rows were forked
    value: Floats  # (nodes, classes): the weight of each class; or (nodes, 1): the mean
    impurity: Floats
    # A category's split: the sorted codes that go left, and those that go right. Any other code
    # was not seen at the node, and is treated as a gap.
    label_starts: Rows  # node n has labels[label_starts[n]:label_starts[n + 1]]
    labels: Nodes
    label_goes_left: Mask

    def __len__(self) -> int:
        return len(self.left)

    @cached_property
    def outputs(self) -> Floats:
        """What each node predicts as a leaf: (nodes, classes) chances, or (nodes, 1) means."""
        return self.value if self.problem.classes is None else self.value / self.weight[:, None]

    def predict(self, frame: pl.DataFrame, closed: Mask | None = None) -> pl.Series:
        """The class's name, or the number, for each row of a table with the same columns."""
        from engine.trees.walking import predict_frame  # which imports this module

        return predict_frame(self, frame, closed)
