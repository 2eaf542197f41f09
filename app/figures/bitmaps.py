"""Qt's images as arrays, and maps of cells in forms that a viewer does not blur."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainterPath, QTransform

_MOST_COLOURS, _MOST_RUNS = 64, 8000
_LARGEST_SIDE = 2400


def as_pixels(image: QImage) -> NDArray[np.uint8]:
    """RGB, in memory of its own."""
    image = image.convertToFormat(QImage.Format.Format_RGB888)
    rows = np.array(image.constBits()).reshape(image.height(), -1)
    return rows[:, : 3 * image.width()].reshape(image.height(), image.width(), 3)


def as_areas(image: QImage, target: QRectF) -> list[tuple[QColor, QPainterPath]] | None:
    """One path for each colour, if it is a map of a few plain areas."""
    image = image.convertToFormat(QImage.Format.Format_ARGB32)
    width, height = image.width(), image.height()
    colours = np.array(image.constBits()).view(np.uint32)
    begins_run = np.append(True, colours[1:] != colours[:-1])
    begins_run[::width] = True
    starts = np.flatnonzero(begins_run)
    if len(starts) > _MOST_RUNS or len(np.unique(colours[starts])) > _MOST_COLOURS:
        return None
    paths: dict[int, QPainterPath] = {}
    lengths = np.diff(starts, append=len(colours))
    for start, length, colour in np.column_stack([starts, lengths, colours[starts]]).tolist():
        if colour >> 24:  # not clear
            paths.setdefault(colour, QPainterPath()).addRect(
                start % width, start // width, length, 1
            )
    across, down = target.width() / width, target.height() / height
    place = QTransform(across, 0, 0, down, target.x(), target.y())
    return [(QColor.fromRgba(colour), place.map(path)) for colour, path in paths.items()]


def with_square_pixels(image: QImage, growth: float) -> QImage:
    factor = max(min(math.ceil(growth), _LARGEST_SIDE // max(image.width(), image.height())), 1)
    return image.scaled(image.size() * factor, mode=Qt.TransformationMode.FastTransformation)
