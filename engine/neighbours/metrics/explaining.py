"""From a chosen distance and an example to its lesson."""

import math
from typing import Any

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.distances.preparation import prepare_all as prepare_measures
from engine.neighbours.metrics.edits import EditLesson
from engine.neighbours.metrics.examples import CosineParameters, Measure, MinkowskiParameters
from engine.neighbours.metrics.geometry import CosineLesson, MinkowskiLesson
from engine.neighbours.metrics.overlaps import HammingLesson, JaccardLesson

DistanceLesson = MinkowskiLesson | CosineLesson | JaccardLesson | EditLesson | HammingLesson

_ON_TEXTS: dict[str, type[JaccardLesson | EditLesson | HammingLesson]] = {
    "jaccard": JaccardLesson,
    "levenshtein": EditLesson,
    "hamming": HammingLesson,
}


def prepare_kernels(progress: Progress) -> None:
    progress.begin(msg("Preparing the distances (slow only the first time)"))
    prepare_measures()


def explain(measure: Measure, example: tuple[Any, ...], progress: Progress) -> DistanceLesson:
    prepare_kernels(progress)
    parameters = measure.parameters
    if isinstance(parameters, MinkowskiParameters):
        return MinkowskiLesson(example, parameters.p or math.inf)
    if isinstance(parameters, CosineParameters):
        return CosineLesson(example, parameters.given_as == "angle")
    return _ON_TEXTS[measure.method](*example)
