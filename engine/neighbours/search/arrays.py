"""The arrays that a search takes and gives, and the check on those that come from outside."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ids = NDArray[np.int64]
ShortIds = NDArray[np.int32]
Bytes = NDArray[np.uint8]

_LARGEST = 1e150  # its square must not overflow


def checked_rows(values: ArrayLike, name: Message) -> Floats:
    """As the kernels take them: float64, row after row."""
    try:
        rows = np.asarray(values)
        if rows.dtype.kind not in "biufO":
            raise TypeError
        rows = np.require(rows, np.float64, ["C", "A", "W"])
    except (TypeError, ValueError, OverflowError) as error:
        raise StepglassError(
            msg("The {name} must be real numbers, in rows of one length.", name=name)
        ) from error
    if rows.ndim != 2 or not rows.shape[1]:
        raise StepglassError(
            msg(
                "The {name} must be a table with one row each and at least one column, "
                "not an array of shape {shape}.",
                name=name,
                shape=rows.shape,
            )
        )
    if rows.size and not (rows.min() > -_LARGEST and rows.max() < _LARGEST):
        row, column = np.argwhere(~(np.abs(rows) < _LARGEST))[0].tolist()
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
