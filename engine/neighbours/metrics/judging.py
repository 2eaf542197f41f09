"""Which rows are kept from the learning, and how often their nearest neighbour is right."""

from dataclasses import dataclass

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.distances.measures import minkowski
from engine.neighbours.metrics.contrastive import Floats
from engine.neighbours.metrics.labelled import Rows

LEAST_CLASSES_TO_HOLD_OUT = 4

_ONE_IN = 3
_MOST_JUDGED = 500


@dataclass(frozen=True, eq=False)
class Trial:
    training: Rows
    held_out: Rows
    by_class: bool  # whole classes are held out, so their rows seek neighbours among themselves

    @classmethod
    def of(cls, classes: Rows, by_class: bool, seed: int) -> "Trial":
        """A third is held out: of each class's rows, or of the classes."""
        random, (kinds, sizes) = np.random.default_rng(seed), np.unique(classes, return_counts=True)
        order, judged = random.permutation(len(classes)), kinds[sizes > 1]
        by_class = by_class and len(judged) >= LEAST_CLASSES_TO_HOLD_OUT
        if by_class:
            held = np.isin(classes, random.permutation(judged)[: max(len(judged) // _ONE_IN, 2)])
        else:
            order = order[np.argsort(classes[order], kind="stable")]
            held = np.isin(np.arange(len(classes)), order[_ONE_IN - 1 :: _ONE_IN])
        if not held.any():
            raise StepglassError(msg("Bending needs 3 rows or more, so that one can be held out."))
        return cls(np.flatnonzero(~held), np.flatnonzero(held), by_class)

    @property
    def judged(self) -> Rows:
        return self.held_out[:: -(-len(self.held_out) // _MOST_JUDGED)]

    def nearest(self, mapped: Floats, rows: Rows) -> tuple[Rows, Floats]:
        """Each row's neighbour, never itself, and its distance. Of equals, the earliest."""
        others = self.training
        if self.by_class and np.isin(rows, self.held_out).all():
            others = self.held_out
        distances = minkowski(mapped[rows], mapped[others], 2)
        distances[rows[:, None] == others] = np.inf
        return others[distances.argmin(axis=1)], distances.min(axis=1)

    def mistakes(self, mapped: Floats, classes: Rows) -> Rows:
        rows = self.judged
        return np.compress(classes[self.nearest(mapped, rows)[0]] != classes[rows], rows)
