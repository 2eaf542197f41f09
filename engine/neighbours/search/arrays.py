"""The arrays that a search takes and gives, and the check on those that come from outside."""

import textwrap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.core.errors import StepglassError
from engine.core.kernels import kernel
from engine.core.lanes import LINE
from engine.core.messages import Message, msg

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ids = NDArray[np.int64]
ShortIds = NDArray[np.int32]
Bytes = NDArray[np.uint8]

_LARGEST = 1e150  # its square must not overflow
_LONGEST_SHAPE = 60  # letters


@kernel
def on_whole_lines(room: NDArray[Any]) -> NDArray[Any]:
    """From its first item that starts a line of memory. Lanes that span two lines load slowly."""
    return room[-np.int64(room.ctypes.data) % LINE // room.itemsize :]


def checked_rows(
    values: ArrayLike, name: Message, may_be_flat: bool = False, copy: bool = False
) -> Floats:
    """As the kernels take them: float64, row after row. A flat list may count as one row."""
    try:
        rows = np.asarray(values)
        if rows.dtype.kind not in "biufO":
            raise TypeError
        if may_be_flat and rows.ndim == 1:
            rows = rows[None]
        rows = rows.astype(np.float64, "C", copy=copy or not rows.flags.behaved)
    except (TypeError, ValueError, OverflowError) as error:
        raise StepglassError(
            msg("The {name} must be real numbers, in rows of one length.", name=name)
        ) from error
    check_shape(rows.shape, name)
    if rows.size and not (rows.min() > -_LARGEST and rows.max() < _LARGEST):
        row, column = divmod(int(((rows > -_LARGEST) & (rows < _LARGEST)).argmin()), rows.shape[1])
        raise StepglassError(
            msg(
                "Row {number:,} of the {name} has {value:g} in column {column:,}. Distances need "
                "finite numbers below 1e150, with no gaps (NaN): mend or drop that row.",
                number=row + 1,
                name=name,
                value=rows[row, column],
                column=column + 1,
            )
        )
    return rows


def check_shape(shape: tuple[int, ...], name: Message) -> None:
    if len(shape) != 2 or not shape[1]:
        raise StepglassError(
            msg(
                "The {name} must be a table with one row each and at least one column, "
                "not an array of shape {shape}.",
                name=name,
                shape=textwrap.shorten(str(shape), _LONGEST_SHAPE, placeholder=" …"),
            )
        )
