"""The query: a row, or the middle one, with what was typed and dragged in its place."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from engine.core.messages import Message, msg, numeral, typed_number
from engine.neighbours.inputs import Inputs
from engine.neighbours.predicting import inputs_like, unseen_labels
from engine.neighbours.problem import Problem
from engine.neighbours.regions import middle_row
from engine.neighbours.scene import Plane


def _base(problem: Problem, row: int | None) -> Inputs:
    return middle_row(problem.inputs) if row is None else problem.inputs.take(np.array([row]))


def cells_of(problem: Problem, row: int | None, plane: Plane | None) -> dict[str, str]:
    """Its texts, its categories, and those of its numbers that are not on the plane."""
    base, at = _base(problem, row), int(problem.rows[row or 0])
    cells = {each.name: problem.frame[each.name][at] or "" for each in base.texts}
    labels = (each for each in problem.reader.matrix.categories if each is not None)
    for name, own, code in zip(base.category_names, labels, base.codes[0].tolist(), strict=True):
        cells[name] = str(own.cast(pl.String)[code]) if code >= 0 and len(own) else ""
    for column, name in enumerate(base.number_names):
        if plane and column not in plane.places and not problem.frame[name].dtype.is_temporal():
            cells[name] = numeral(base.numbers[0, column], ".10g").replace("nan", "")
    return cells


def query_of(
    problem: Problem, row: int | None, cells: Mapping[str, str], typed: Mapping[str, str]
) -> tuple[Inputs, list[Message]]:
    """Also what was typed and could not be understood."""
    base, doubts = _base(problem, row), []
    numbers = dict(zip(base.number_names, base.numbers[0].tolist(), strict=True))
    for name in numbers.keys() & typed.keys():
        number = typed_number(typed[name])
        numbers[name] = np.nan if number is None else number
        if number is None and typed[name].strip():
            doubts.append(msg("“{name}” needs a number, and counts as a gap.", name=name))
    words = {name: text.strip() or None for name, text in cells.items() if name not in numbers}
    schema = dict.fromkeys(numbers, pl.Float64) | dict.fromkeys(words, pl.String)
    query = inputs_like(problem, pl.DataFrame([numbers | words], schema))
    return query, doubts + unseen_labels(problem, query)


def place(
    query: Inputs, plane: Plane, point: tuple[float, float] | None, is_a_row: bool
) -> tuple[float, float]:
    """Moves the query to the point, and gives where it then is."""
    left, right, bottom, top = plane.extent
    if point is None and not is_a_row:
        point = left + 0.27 * (right - left), bottom + 0.42 * (top - bottom)
    if point is not None:
        query.numbers[0, plane.places] = point[: len(plane.places)]
    x, y = np.append(query.numbers[0, plane.places], (bottom + top) / 2)[:2]
    return float(x), float(y)
