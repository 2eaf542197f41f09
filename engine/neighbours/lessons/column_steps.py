"""The steps of the Columns page, whichever method made them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, counted, msg
from engine.neighbours.problem import Problem
from engine.neighbours.scene import Scene
from engine.neighbours.validation import Learner
from engine.tables.modelling.target import Floats

_CHOOSE = (0, msg("take the step of least error")), (0, msg("score it on the untouched rows"))
_RANKED = (1, msg("keep the first so many, and validate"))
PSEUDOCODE = {
    "curse": (
        (0, msg("again and again:")),
        (1, msg("add columns of pure noise")),
        (1, msg("measure the distances, and validate")),
    ),
    "forward": (
        (0, msg("start with no column; then repeat:")),
        (1, msg("validate with each other one added")),
        (1, msg("add the one that helps most")),
        *_CHOOSE,
    ),
    "backward": (
        (0, msg("start with all columns; then repeat:")),
        (1, msg("validate with each one left out")),
        (1, msg("drop the one that is missed least")),
        *_CHOOSE,
    ),
    "subsets": (
        (0, msg("for each number of columns:")),
        (1, msg("validate every subset of that size")),
        (1, msg("note the best")),
        *_CHOOSE,
    ),
    "correlation": (
        (0, msg("inside each fold:")),
        (1, msg("rank by correlation with the target")),
        _RANKED,
        *_CHOOSE,
    ),
    "pairs": (
        (0, msg("inside each fold:")),
        (1, msg("drop the weaker of the closest pair")),
        (1, msg("validate with those that are left")),
        *_CHOOSE,
    ),
    "pca": (
        (0, msg("inside each fold:")),
        (1, msg("find the directions of most variance")),
        _RANKED,
        *_CHOOSE,
    ),
}


@dataclass(frozen=True)
class Entry:
    """A line in the list of candidates."""

    name: object
    figure: str
    share: float  # the length of its bar
    is_taken: bool


@dataclass(frozen=True, eq=False)
class ColumnStep(Chapter):
    count: int  # of the columns, or of the noise columns
    error: float
    learner: Learner
    names: tuple[str, ...]
    entries: Sequence[Entry] = ()
    crowding: Floats | None = None  # the share of the distances in each bin, against their mean


@dataclass(frozen=True, eq=False)
class ColumnLesson(Lesson[ColumnStep]):
    scene: Scene
    method: str
    steps: Sequence[ColumnStep]
    closing: ColumnStep | None
    baseline: float

    def __len__(self) -> int:
        return len(self.steps) + (self.closing is not None)

    def frame(self, step: int) -> ColumnStep:
        return self.closing if self.closing and step == len(self.steps) else self.steps[step]


Judge = Callable[[Problem, Learner], float]


def with_noise(problem: Problem, columns: int, seed: int) -> Problem:
    return replace(problem, inputs=problem.inputs.with_noise(columns, seed))


def only(problem: Problem, names: Sequence[str]) -> Problem:
    return replace(problem, inputs=problem.inputs.only(names))


def columns_in_words(count: int) -> Message:
    return counted("{n:,} column", "{n:,} columns", count)
