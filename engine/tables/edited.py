"""A table after cleaning, still in line with the file that it came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.messages import msg
from engine.tables.table import Table


class Change(IntEnum):
    NONE = 0
    EDITED = 1
    CLIPPED = 2
    BLANKED = 3
    FILLED = 4


CHANGE_NAMES = {
    Change.EDITED: msg("Edited"),
    Change.CLIPPED: msg("Clipped"),
    Change.BLANKED: msg("Blanked"),
    Change.FILLED: msg("Filled"),
}


@dataclass(frozen=True, eq=False)
class Edited:
    table: Table
    frame: pl.DataFrame  # the rows and columns of `table.frame`; a column's type may be wider
    changes: Mapping[str, NDArray[np.uint8]]  # a `Change` a row; only for columns that have any
    dropped: NDArray[np.bool_]  # these rows are still in `frame`, so that positions never shift
