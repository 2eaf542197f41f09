"""Points from a .npy file. Its header is checked before any room is set aside; no pickle."""

import io
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.lib import format as npy

from engine.core.errors import StepglassError, system_reason
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import Source, stream_size
from engine.neighbours.search.arrays import Floats, check_shape, checked_rows

MOST_NUMBERS, MOST_COLUMNS = 250_000_000, 65_536

_LONGEST_HEADER = 10_000  # bytes, as in numpy, but it would first read as many as the file claims
_NUMBERS_A_PIECE = 2**20


class _Header(NamedTuple):
    shape: tuple[int, ...]
    by_columns: bool
    dtype: np.dtype[Any]


def read_npy(source: Source, progress: Progress | None = None) -> Floats:
    name = msg("points in “{name}”", name=source.name)
    try:
        with source.open() as stream:
            header = _read_header(stream, source.name)
            check_shape(header.shape, name)
            _check_size(header.shape, source.name)
            numbers = _read_numbers(stream, header, source.name, progress or Progress())
    except OSError as error:
        raise StepglassError(
            msg("“{path}” cannot be read: {why}.", path=source.name, why=system_reason(error))
        ) from error
    return checked_rows(
        numbers.reshape(header.shape, order="F" if header.by_columns else "C"), name
    )


def _read_header(stream: BinaryIO, name: str) -> _Header:
    start = io.BytesIO(stream.read(_LONGEST_HEADER))
    readers = {1: npy.read_array_header_1_0, **dict.fromkeys((2, 3), npy.read_array_header_2_0)}
    try:
        shape, by_columns, dtype = readers[npy.read_magic(start)[0]](start)
    except Exception as error:  # numpy lets through whatever Python's own parser raises
        raise _damaged(name) from error
    if dtype.kind not in "biuf" or not all(0 <= size < 2**63 for size in shape):
        raise _damaged(name)
    stream.seek(start.tell())
    return _Header(tuple(map(int, shape)), by_columns, dtype)


def _check_size(shape: tuple[int, ...], name: str) -> None:
    rows, columns = shape
    if rows * columns > MOST_NUMBERS or columns > MOST_COLUMNS:
        raise StepglassError(
            msg(
                "“{name}” is too large: the limits are {numbers:,} numbers and {columns:,} "
                "columns. Save a sample, with one point to a row.",
                name=name,
                numbers=MOST_NUMBERS,
                columns=MOST_COLUMNS,
            )
        )


def _read_numbers(stream: BinaryIO, header: _Header, name: str, progress: Progress) -> Floats:
    count, size, start = header.shape[0] * header.shape[1], header.dtype.itemsize, stream.tell()
    if stream_size(stream) < start + count * size:
        raise _damaged(name)
    stream.seek(start)
    numbers = np.empty(count)
    for first in range(0, count, _NUMBERS_A_PIECE):
        progress.advance(first, count)
        piece = numbers[first : first + _NUMBERS_A_PIECE]
        content = stream.read(len(piece) * size)
        if len(content) < len(piece) * size:  # it is being written anew
            raise _damaged(name)
        with np.errstate(all="ignore"):  # what does not fit is reported with its row
            piece[:] = np.frombuffer(content, header.dtype)
    return numbers


def _damaged(name: str) -> StepglassError:
    return StepglassError(
        msg(
            "“{name}” is damaged, or is not an array of plain numbers. "
            "Write it with numpy.save, one point to a row.",
            name=name,
        )
    )
