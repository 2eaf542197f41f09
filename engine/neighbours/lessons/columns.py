"""The Columns page's job."""

import numpy as np

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.neighbours.lessons.column_steps import (
    ColumnLesson,
    with_noise,
)
from engine.neighbours.lessons.curse import curse
from engine.neighbours.lessons.selection import MOST_COLUMNS, by_ranking, by_trying, final_step
from engine.neighbours.model import error_of
from engine.neighbours.parameters import ColumnParameters
from engine.neighbours.preparation import prepare_kernels
from engine.neighbours.problem import Problem
from engine.neighbours.scene import Scene
from engine.neighbours.splits import Splitter
from engine.neighbours.validation import Learner, validation_error

MOST_ROWS = 2000

_NOISE_FOR_PAINTED_POINTS = 4


def column_lesson(
    scene: Scene, learner: Learner, splitter: Splitter, own: ColumnParameters, progress: Progress
) -> ColumnLesson:
    prepare_kernels(progress)
    seed, learner = splitter.parameters.seed, learner.changed(reduce="none")
    problem, quiet = scene.problem.at_most(MOST_ROWS, seed), progress.silent()
    if splitter.parameters.split == "leave_one_out":  # it would be run hundreds of times
        splitter = Splitter(splitter.parameters.changed(split="stratified"))
    noise = _NOISE_FOR_PAINTED_POINTS * scene.data.is_painted if own.noise is None else own.noise
    working, untouched = problem, None
    if own.method != "curse":
        working, untouched = splitter.set_aside(with_noise(problem, noise, seed))
    folds = splitter.folds(working)

    def judge(rows: Problem, tried: Learner) -> float:
        return validation_error(rows, tried, folds, quiet)

    progress.begin(msg("Trying columns"))
    baseline = error_of(np.array(learner.fit(working, quiet).constant), working)
    if untouched is None:
        steps = list(curse(working, learner, own.most_noise, seed, judge, progress))
        return ColumnLesson(scene, own.method, steps, None, baseline)
    search = by_trying if own.method in MOST_COLUMNS else by_ranking
    steps = list(search(own.method, working, learner, judge, progress))
    closing = final_step(steps, working, untouched, learner, quiet)
    return ColumnLesson(scene, own.method, steps, closing, baseline)
