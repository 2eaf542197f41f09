"""The rows that a distance is learned on: two samples, or the tab's own."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, tr
from engine.neighbours.metrics.contrastive import Floats
from engine.neighbours.problem import Problem

Rows = NDArray[np.int64]

MOST_ROWS = 3000


@dataclass(frozen=True, eq=False)
class Labelled:
    points: Floats
    columns: tuple[str, ...]
    classes: Rows  # places among `class_names`
    class_names: tuple[str, ...]
    notes: tuple[Message, ...] = ()

    @property
    def fingerprint(self) -> int:
        """Clicked pairs are row numbers, which mean nothing on other rows."""
        return zlib.crc32(self.points.round(6).tobytes())


def stripes() -> Labelled:
    """The noise runs along a diagonal, so scaling the columns cannot remove it."""
    random, classes = np.random.default_rng(0), np.arange(90) % 3
    along, across = random.uniform(-5, 5, 90), 0.3 * (classes - 1) + random.normal(0, 0.03, 90)
    points = np.column_stack([along - across, along + across])
    return Labelled(points, (tr("x"), tr("y")), classes, (tr("A"), tr("B"), tr("C")))


def people() -> Labelled:
    """Like photos of faces: 3 directions tell who it is, and 5 stronger ones are light and pose."""
    random, classes = np.random.default_rng(0), np.repeat(np.arange(60), 4)
    who = random.normal(size=(60, 3))[classes] + random.normal(0, 0.08, (240, 3))
    mixing = np.linalg.qr(random.normal(size=(8, 8)))[0]
    points = np.hstack([who, random.normal(0, 1.6, (240, 5))]) @ mixing
    columns = tuple(tr("Feature {n}", n=n + 1) for n in range(8))
    return Labelled(points, columns, classes, tuple(tr("Person {n}", n=n + 1) for n in range(60)))


SAMPLES = {"stripes": stripes, "people": people}


def labelled_from(whole: Problem) -> Labelled:
    problem = whole.at_most(MOST_ROWS, 0)
    inputs, notes = problem.inputs, list(problem.notes)
    if not inputs.number_names:
        raise StepglassError(msg("Bending needs columns of numbers. Choose other inputs or data."))
    if len(inputs.names) > len(inputs.number_names):
        notes.append(msg("Only the columns of numbers are used."))
    if problem.classes is None:
        notes.append(msg("“{name}” is a number: its thirds are the classes.", name=problem.target))
        ranks = np.unique(problem.answers, return_inverse=True)[1]
        middles = (np.cumsum(np.bincount(ranks)) - np.bincount(ranks) / 2) / len(ranks)
        classes = (3 * middles).astype(np.int64)[ranks]
        names: tuple[str, ...] = tr("low"), tr("middle"), tr("high")
    else:
        classes, names = problem.answers.astype(np.int64), problem.classes
    return Labelled(inputs.numbers, inputs.number_names, classes, names, tuple(notes))
