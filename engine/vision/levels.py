"""Which windows are tried: one grid of positions for each size."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.vision.cascade import Cascade
from engine.vision.probes import window_size

MAX_ENLARGED_AREA = 2**31 // 255  # a rectangle's sum has to fit 32 bits


class Level(NamedTuple):
    """The windows of one size. They slide over the picture at `width` x `height`."""

    scale: float  # of the window, against the cascade's own
    shrunk: bool  # the picture shrinks by `scale`; else the features grow by it
    width: int
    height: int
    margin: int  # how far windows may hang over the edge, in this level's pixels
    step: int  # in this level's pixels
    columns: int
    rows: int
    box_width: int  # in the picture's own pixels
    box_height: int

    @property
    def windows(self) -> int:
        return self.rows * self.columns

    @property
    def pixel(self) -> float:
        """One pixel of this level, in the picture's own."""
        return self.scale if self.shrunk else 1.0

    @property
    def zoom(self) -> float:
        """By how much the features are enlarged."""
        return 1.0 if self.shrunk else self.scale

    @property
    def spacing(self) -> float:
        """From one window to the next, in the picture's pixels."""
        return self.step * self.pixel

    def centre(self, index: int) -> tuple[float, float]:
        row, column = divmod(index, self.columns)
        return (
            (column * self.step - self.margin) * self.pixel + self.box_width / 2,
            (row * self.step - self.margin) * self.pixel + self.box_height / 2,
        )

    def nearest(self, x: float, y: float) -> int:
        """The window whose centre is nearest to a point of the picture."""
        column = round(((x - self.box_width / 2) / self.pixel + self.margin) / self.step)
        row = round(((y - self.box_height / 2) / self.pixel + self.margin) / self.step)
        return min(max(row, 0), self.rows - 1) * self.columns + min(
            max(column, 0), self.columns - 1
        )


@dataclass(frozen=True)
class Search:
    """The range of a search. Sizes are widths of the window, in the picture's pixels."""

    scale_factor: float
    min_size: int = 0
    max_size: int = 0  # 0 for no limit
    shrink_picture: bool = True
    first_scale: float = 1.0  # below 1, the picture is enlarged
    overhang: float = 0.0  # the share of a window that may lie outside the picture


@lru_cache(maxsize=32)  # a video or a folder asks for the same plan again and again
def plan_levels(width: int, height: int, cascade: Cascade, search: Search) -> tuple[Level, ...]:
    scales = _scales(width, height, cascade, search)
    if not scales:
        return ()
    margin = round(search.overhang * min(cascade.width, cascade.height))
    if not search.shrink_picture:
        levels = [_enlarged_level(width, height, cascade, scale) for scale in scales]
        levels = [each for each in levels if each.box_width * each.box_height <= MAX_ENLARGED_AREA]
    else:
        stripes = math.ceil((_shrink(width, scales[0]) + 1 - cascade.width) / 32)
        levels = [_shrunk_level(width, height, cascade, scale, margin, stripes) for scale in scales]
    return tuple(level for level in levels if level.rows > 0 and level.columns > 0)


def _scales(width: int, height: int, cascade: Cascade, search: Search) -> list[float]:
    sizes: dict[float, int] = {}
    factor = search.first_scale
    while round(cascade.width * factor) <= width and round(cascade.height * factor) <= height:
        # Scales have single precision in OpenCV, and that decides roundings.
        scale = float(np.float32(factor))
        sizes[scale] = _grow(cascade.width, scale)
        factor *= search.scale_factor
    largest = search.max_size or width
    in_range = [scale for scale, size in sizes.items() if search.min_size <= size <= largest]
    if in_range or not sizes:
        return in_range
    return [min(sizes, key=lambda scale: abs(sizes[scale] - search.min_size))]


def _grow(length: int, scale: float) -> int:
    return round(float(np.float32(length * scale)))


def _shrink(length: int, scale: float) -> int:
    return round(float(np.float32(length / scale)))


def _step(scale: float) -> int:
    return 2 if scale < 2 else 1


def whole_level(width: int, height: int, cascade: Cascade, scale: float) -> Level:
    """Every window of one size. It may have none."""
    return _shrunk_level(width, height, cascade, scale, margin=0, stripes=0)


def _shrunk_level(
    width: int, height: int, cascade: Cascade, scale: float, margin: int, stripes: int
) -> Level:
    width, height, step = _shrink(width, scale), _shrink(height, scale), _step(scale)
    across = width + 2 * margin + 1 - cascade.width
    down = height + 2 * margin + 1 - cascade.height
    rows = math.ceil(down / step)
    if not margin and stripes > 0:
        # OpenCV deals rows out in equal stripes, and a last row that is left over is not scanned.
        rows = min(rows, stripes * max(math.ceil(down // step / stripes), 1))
    box = _grow(cascade.width, scale), _grow(cascade.height, scale)
    return Level(scale, True, width, height, margin, step, math.ceil(across / step), rows, *box)


def _enlarged_level(width: int, height: int, cascade: Cascade, scale: float) -> Level:
    step = round(scale * _step(scale))
    box_width, box_height = window_size(cascade, scale)
    columns, rows = (width - box_width) // step + 1, (height - box_height) // step + 1
    return Level(scale, False, width, height, 0, step, columns, rows, box_width, box_height)
