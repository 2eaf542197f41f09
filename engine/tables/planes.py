"""Points on a plane: ready sets, and the table that painted points make."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from engine.core.messages import msg

Point = tuple[float, float, int]  # x, y, and the class; on a curve, y is the answer

SIDE = 10.0
CLASSES = "ABCD"
READY_SETS = {"moons": msg("Moons"), "rings": msg("Rings"), "curve": msg("A noisy curve")}

_POINTS = 300


def ready_set(name: str) -> tuple[Point, ...]:
    random = np.random.default_rng(4)
    turn, side = random.random(_POINTS), np.arange(_POINTS) % 2
    if name == "moons":
        flip = 1 - 2 * side
        x = 3.7 + 2.6 * side + 2.6 * np.cos(np.pi * turn)
        y = 5 + flip * (3 * np.sin(np.pi * turn) - 0.8)
    elif name == "rings":
        radius = 1.5 + 2 * side
        x, y = 5 + radius * np.cos(2 * np.pi * turn), 5 + radius * np.sin(2 * np.pi * turn)
    else:
        x, y, side = SIDE * turn, 5 + 3 * np.sin(8 * turn), 0 * side
    noise = random.normal(0, 0.7, (2, _POINTS)) * [[name != "curve"], [1]]
    x, y = (np.array([x, y]) + noise).clip(0, SIDE).round(2)
    return tuple(zip(x.tolist(), y.tolist(), side.tolist(), strict=True))


def plane_frame(points: Sequence[Point], is_curve: bool) -> pl.DataFrame:
    """Its last column is the one to predict."""
    frame = pl.DataFrame(
        points, {"x": pl.Float64, "y": pl.Float64, "class": pl.Int64}, orient="row"
    )
    if is_curve:
        return frame.drop("class")
    return frame.with_columns(
        pl.col("class").replace_strict(range(len(CLASSES)), list(CLASSES), return_dtype=pl.String)
    )


def dabbed(
    points: Sequence[Point], places: Sequence[tuple[float, float]], label: int | None
) -> tuple[Point, ...]:
    """A point at each place; or, without a label, those near the places rubbed out."""
    if label is not None:
        inside = (
            (round(x, 2), round(y, 2), label)
            for x, y in places
            if 0 <= min(x, y) <= max(x, y) <= SIDE
        )
        return (*points, *inside)
    known = np.array(points).reshape(-1, 3)[:, :2]
    near = (np.linalg.norm(known[:, None] - np.array(places), axis=2) < SIDE / 22).any(axis=1)
    return tuple(each for each, gone in zip(points, near, strict=True) if not gone)
