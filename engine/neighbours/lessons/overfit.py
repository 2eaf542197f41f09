"""Training and validation error as a model grows more flexible: a smaller k, or a higher degree."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial import Chebyshev

from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.neighbours.lessons.folds import MOST_ROWS
from engine.neighbours.model import error_of
from engine.neighbours.parameters import FitParameters, SplitParameters
from engine.neighbours.preparation import prepare_kernels
from engine.neighbours.problem import Problem
from engine.neighbours.regions import regions_of
from engine.neighbours.scene import Request, Scene, Scenes, plane_of, with_problem
from engine.neighbours.scores import error_words
from engine.neighbours.splits import Splitter
from engine.neighbours.validation import Curves, Learner, curves_of, errors_by_k, k_curves
from engine.tables.modelling.target import Floats
from engine.tables.planes import ready_set

PSEUDOCODE = (
    (0, msg("set a fifth of the rows aside")),
    (0, msg("for each candidate, the simplest first:")),
    (1, msg("score it on the rows it learned from")),
    (1, msg("and by cross-validation")),
    (0, msg("take the least validation error")),
    (0, msg("score that once, on the untouched rows")),
)
_ROWS_FOR_TRAINING_ERROR = 3000
_CURVE_POINTS = 600


@dataclass(frozen=True, eq=False)
class OverfitLesson(Lesson[Chapter]):
    given: Scene
    scene: Scene  # of the rows that the choice is made on
    is_polynomial: bool
    curves: Curves
    training_errors: Floats
    untouched: tuple[int, float, float]  # how many rows, the error there, and the baseline's
    picture: Callable[[int], Floats | None]  # the regions or the curve of a candidate

    def __len__(self) -> int:
        return len(self.curves.candidates) + 1

    def place_at(self, step: int) -> int:
        return step if step < len(self) - 1 else self.curves.best

    def frame(self, step: int) -> Chapter:
        place, curves, problem = self.place_at(step), self.curves, self.scene.problem
        value = curves.candidates[place]
        name = msg("Degree {n}", n=value) if self.is_polynomial else msg("k = {n}", n=value)
        own, validation = (
            error_words(e[place], problem) for e in (self.training_errors, curves.errors)
        )
        if step < len(self) - 1:
            caption = msg(
                "{name}: the error is {own} on its own rows, and {validation} on unseen ones.",
                name=name,
                own=own,
                validation=validation,
            )
            low, high = (error_words(each[place], problem) for each in curves.band)
            formula = msg("Over the folds it spreads from {low} to {high}.", low=low, high=high)
            return Chapter(caption, (2, 3), (formula, self._diagnosis(place)))
        rows, error, baseline = self.untouched
        caption = msg(
            "{name} validates best. On {rows:,} untouched rows its error is {error}; "
            "a constant’s is {baseline}.",
            name=name,
            rows=rows,
            error=error_words(error, problem),
            baseline=error_words(baseline, problem),
        )
        why = msg(
            "Its validation error, {error}, was the best of {n}, so it may flatter. "
            "The untouched rows took no part in the choice.",
            error=validation,
            n=len(curves.candidates),
        )
        return Chapter(caption, (4, 5), (why, *problem.notes))

    def _diagnosis(self, place: int) -> Message:
        curves = self.curves
        noise = curves.spreads[curves.best] / len(curves.sizes) ** 0.5
        if curves.errors[place] <= curves.errors[curves.best] + noise:
            return msg("That is as good as the best, within the noise.")
        if place < curves.best:
            return msg("It is too stiff to follow the data (underfitting).")
        return msg("It follows the noise of its own rows (overfitting).")


def overfit_lesson(
    scene: Scene, learner: Learner, splitter: Splitter, fitting: FitParameters, progress: Progress
) -> OverfitLesson:
    if fitting.model == "polynomial":
        return _of_degrees(scene, splitter, fitting, progress)
    prepare_kernels(progress)
    working, untouched = splitter.set_aside(
        scene.problem.at_most(MOST_ROWS, splitter.parameters.seed)
    )
    curves = k_curves(working, learner, fitting.max_k, splitter.folds(working), progress)
    model, ks = learner.fit(working, progress), curves.candidates
    some = np.arange(0, len(working), 1 + len(working) // _ROWS_FOR_TRAINING_ERROR)
    own = errors_by_k(model, model.points.take(some), working.take(some), ks, progress)
    placed = model.space.place(untouched.inputs)
    (final,) = errors_by_k(model, placed, untouched, [ks[curves.best]], progress)
    regions = regions_of(model, scene.plane, max(ks), progress) if scene.plane else None
    return OverfitLesson(
        scene,
        with_problem(scene, working),
        False,
        curves,
        np.array(own),
        (len(untouched), final, error_of(np.array(model.constant), untouched)),
        lambda k: regions.answers(learner.parameters.changed(k=k)) if regions else None,
    )


def _of_degrees(
    scene: Scene, splitter: Splitter, fitting: FitParameters, progress: Progress
) -> OverfitLesson:
    given = scene
    if scene.plane is None or scene.problem.classes is not None:
        sample = Request((ready_set("curve"), True), None, None, None, None, None, "auto", "auto")
        scene, splitter = Scenes()(sample, progress), Splitter(SplitParameters())
    assert scene.plane is not None
    problem = replace(scene.problem, inputs=scene.problem.inputs.only(scene.plane.names[:1]))
    problem = problem.take(np.flatnonzero(~np.isnan(problem.inputs.numbers[:, 0])))
    working, untouched = splitter.set_aside(problem)
    working = working.at_most(fitting.rows, splitter.parameters.seed)
    plane, degrees = plane_of(working, None, scene.data.is_painted), range(fitting.max_degree + 1)
    assert plane is not None
    span = plane.extent[:2]

    def fit(rows: Problem, degree: int) -> Chebyshev:
        """With more terms than points, it is the smallest of the polynomials that fit."""
        x = rows.inputs.numbers[:, 0]
        return Chebyshev.fit(x, rows.answers, degree, span, full=True)[0]

    def errors_of(training: Problem, testing: Problem) -> list[float]:
        x = testing.inputs.numbers[:, 0]
        return [error_of(fit(training, degree)(x), testing) for degree in degrees]

    curves = curves_of(working, degrees, errors_of, splitter.folds(working), progress)
    finals, across = errors_of(working, untouched), np.linspace(*span, _CURVE_POINTS)
    return OverfitLesson(
        given,
        replace(scene, problem=working, plane=plane),
        True,
        curves,
        np.array(errors_of(working, working)),
        (len(untouched), finals[curves.best], finals[0]),
        lambda degree: fit(working, degree)(across)[None],
    )
