"""What a model predicts, as layers for the plane: washed regions, or a curve."""

import numpy as np

from app.widgets.palette import Palette
from app.widgets.plot import Layer, Line, Picture
from engine.neighbours.scene import Plane
from engine.tables.modelling.target import Floats


def with_regions(
    dots: list[Layer], answers: Floats | None, plane: Plane | None, colours: Palette
) -> list[Layer]:
    if answers is None or plane is None:
        return dots
    if not plane.is_curve:
        return [Picture(colours.wash(answers), plane.extent), *dots]
    _, _, bottom, top = plane.extent
    heights = answers[0].clip(2 * bottom - top, 2 * top - bottom)  # a wild polynomial paints slowly
    across = np.linspace(*plane.extent[:2], answers.size)
    return [*dots, Line(np.column_stack([across, heights]), "text", 2.5)]
