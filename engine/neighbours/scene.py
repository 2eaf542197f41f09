"""What every page of the tab starts from: the data, the problem, and a plane to draw it on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.core.memo import Memo
from engine.core.messages import tr
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.neighbours.inputs import Rows
from engine.neighbours.problem import Problem, pose
from engine.neighbours.reduction import relevance
from engine.tables.modelling.data import Data, Painted, read_data
from engine.tables.modelling.scaler import standardised
from engine.tables.modelling.target import Floats
from engine.tables.planes import SIDE

Extent = tuple[float, float, float, float]  # left, right, bottom, top

_MOST_DOTS = 3000


@dataclass(frozen=True)
class Request:
    data: Source | Painted
    version: object  # of the file, so that a job is another one once it has changed
    sheet: str | None
    target: str | None
    columns: tuple[str, ...] | None
    axes: tuple[str, str] | None
    task: str
    texts: str


@dataclass(frozen=True, eq=False)
class Plane:
    """Two columns of numbers. If there is only one, the answer runs up the plane."""

    places: tuple[int, ...]  # of its columns among the problem's numbers
    names: tuple[str, str]
    extent: Extent
    points: Floats  # (rows, 2) for every row of the problem, in the table's units; NaN is a gap
    drawn: Rows  # some thousands of those without a gap

    @property
    def is_curve(self) -> bool:
        return len(self.places) == 1


@dataclass(frozen=True, eq=False)
class Scene:
    data: Data
    problem: Problem
    plane: Plane | None  # None if no input is a number

    @property
    def target_words(self) -> str:
        """Painted points have no file, so their class is named in the user's language."""
        is_painted_class = self.data.is_painted and self.problem.classes is not None
        return tr("class") if is_painted_class else self.problem.target

    @cached_property
    def vectors(self) -> Floats:
        """(rows, columns): the problem's numbers, standardised, with 0 for a gap."""
        numbers = self.problem.inputs.numbers
        return standardised(numbers, numbers)


class Scenes:
    """Call it on the worker. Only what has changed since the last request is redone."""

    def __init__(self) -> None:
        self._data, self._problem, self._scene = Memo(read_data), Memo(_pose), Memo(_scene)

    def __call__(self, request: Request, progress: Progress) -> Scene:
        data = self._data(request.data, request.version, request.sheet, progress=progress)
        target = request.target if request.target in data.frame.columns else data.usual_target
        problem = self._problem(
            data, target, request.columns, request.task, request.texts, progress=progress
        )
        return self._scene(data, problem, request.axes, progress=progress)


def _pose(
    data: Data, target: str, columns: tuple[str, ...] | None, task: str, texts: str, _: Progress
) -> Problem:
    names = [name for name in columns or (data.usable if data.is_painted else ()) if name != target]
    return pose(data.frame, target, names or None, task, texts)


def _scene(data: Data, problem: Problem, axes: tuple[str, str] | None, _: Progress) -> Scene:
    return Scene(data, problem, plane_of(problem, axes, data.is_painted))


def with_problem(scene: Scene, some: Problem) -> Scene:
    """For some of its rows, on the same axes."""
    if scene.plane is None or some is scene.problem:
        return replace(scene, problem=some)
    plane = plane_of(some, scene.plane.names, scene.data.is_painted)
    assert plane is not None
    return Scene(scene.data, some, replace(plane, extent=scene.plane.extent))


def plane_of(problem: Problem, axes: tuple[str, str] | None, is_painted: bool) -> Plane | None:
    """By default, of the two columns that go most closely with the answer."""
    names, numbers = problem.inputs.number_names, problem.inputs.numbers
    if not names:
        return None
    if axes is not None and set(axes) <= set(names):
        places = [names.index(name) for name in axes]
    else:
        some = problem.at_most(_MOST_DOTS, 0)
        closeness = relevance(some.inputs.numbers, some.answers, some.classes is not None)
        places = sorted(np.argsort(-closeness, kind="stable")[:2].tolist())
    points = np.column_stack([numbers[:, places], problem.answers])[:, :2]
    whole = np.flatnonzero(~np.isnan(points).any(axis=1))
    drawn = np.sort(np.random.default_rng(0).permutation(whole)[:_MOST_DOTS])
    low, high = (
        (points[drawn].min(axis=0), points[drawn].max(axis=0)) if len(drawn) else np.zeros((2, 2))
    )
    pad = np.where(high > low, 0.06 * (high - low), np.maximum(0.06 * np.abs(low), 0.5))
    (left, bottom), (right, top) = (low - pad).tolist(), (high + pad).tolist()
    extent = (0, SIDE, 0, SIDE) if is_painted else (left, right, bottom, top)
    titles = [*(names[at] for at in places), problem.target]
    return Plane(tuple(places), (titles[0], titles[1]), extent, points, drawn)
