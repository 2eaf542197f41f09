"""A photo as a sum of layers of rank one. Its matrix has a row for each row of pixels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.blas import single_threaded_blas
from engine.core.progress import Progress
from engine.labs.svd.algebra import Floats

Pixels = NDArray[np.uint8]

EXACT_UP_TO = 640  # the shorter side of the matrix; beyond it, by subspace iteration
_ITERATIONS, _SPARE_DIRECTIONS = 3, 24
_NUMBERS_A_STRIP = 2**20
_ROWS_AT_ONCE = 64  # of a rebuilt picture: they stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Layers:
    shape: tuple[int, ...]  # of the picture
    columns: NDArray[np.float32]  # (height, ranks)
    rows: NDArray[np.float32]  # (ranks, width × channels); one of the two includes σ
    singular: Floats
    energy: float  # the sum of the squares of all pixels

    def errors(self) -> Floats:
        """|A − Aₖ| / |A| for k = 1, 2…: what the layers leave of the sum of squares."""
        left_over = np.maximum(self.energy - np.cumsum(self.singular**2), 0)
        return np.sqrt(left_over / (self.energy or 1))

    def numbers(self, rank: int) -> int:
        """To store: a column, a row and a singular value for each layer."""
        return rank * (len(self.columns) + len(self.rows[0]) + 1)

    @single_threaded_blas()  # it runs at every step, on the thread that draws
    def rebuilt(self, rank: int) -> Pixels:
        picture = np.empty((len(self.columns), self.rows.shape[1]), np.uint8)
        for top in range(0, len(picture), _ROWS_AT_ONCE):
            strip = self.columns[top : top + _ROWS_AT_ONCE, :rank] @ self.rows[:rank]
            strip += 0.5
            picture[top : top + _ROWS_AT_ONCE] = strip.clip(0, 255, out=strip)
        return picture.reshape(self.shape)

    def shrunk(self, height: int, width: int) -> "Layers":
        """Averaging pixels is linear, so small factors give the shrunk picture of every rank."""
        import cv2

        def averaged(values: NDArray[Any], length: int) -> NDArray[np.float32]:
            size = values.shape[1], length
            small = cv2.resize(np.ascontiguousarray(values), size, interpolation=cv2.INTER_AREA)
            return np.asarray(small, np.float32)

        by_pixel = averaged(self.rows.T.reshape(self.shape[1], -1), width)
        rows = np.ascontiguousarray(by_pixel.reshape(-1, len(self.singular)).T)
        shape = height, width, *self.shape[2:]
        return Layers(shape, averaged(self.columns, height), rows, self.singular, self.energy)


def layers_of(
    picture: Pixels, most: int, seed: int = 0, progress: Progress | None = None
) -> Layers:
    """The leading layers. They are a projection of the photo, so their errors are exact."""
    progress = progress or Progress()
    matrix = picture.reshape(len(picture), -1)
    is_wide = matrix.shape[1] > len(matrix)
    tall = matrix.T if is_wide else matrix
    side, is_small = tall.shape[1], tall.shape[1] <= max(EXACT_UP_TO, most + _SPARE_DIRECTIONS)

    def strips(sweep: int, kind: type) -> Iterator[NDArray[Any]]:
        rows = max(_NUMBERS_A_STRIP // side, 1)
        for top in range(0, len(tall), rows):
            progress.advance(sweep + top / len(tall), _ITERATIONS + 1)
            yield tall[top : top + rows].astype(kind)

    basis = None
    if not is_small:
        basis = np.random.default_rng(seed).normal(size=(side, most + _SPARE_DIRECTIONS))
        for sweep in range(_ITERATIONS):
            # Each product with AᵀA turns the basis further towards the leading directions.
            single, turned = basis.astype(np.float32), np.zeros_like(basis)
            for strip in strips(sweep, np.float32):
                turned += strip.T @ (strip @ single)
            basis = np.linalg.qr(turned)[0]
    pieces, energy = [], 0.0
    for strip in strips(_ITERATIONS, np.float64):
        energy += float(np.einsum("ij,ij->", strip, strip))
        pieces.append(strip if basis is None else strip @ basis)
    projected = np.vstack(pieces)
    squares, turn = np.linalg.eigh(projected.T @ projected)
    progress.check()
    squares, turn = squares[::-1][:most], np.ascontiguousarray(turn[:, ::-1][:, :most])
    long, short = projected @ turn, turn if basis is None else basis @ turn
    columns, rows = (short, long.T) if is_wide else (long, short.T)
    return Layers(
        picture.shape,
        np.ascontiguousarray(columns, np.float32),
        np.ascontiguousarray(rows, np.float32),
        np.sqrt(np.maximum(squares, 0)),
        energy,
    )
