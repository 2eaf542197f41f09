"""A hash table from two numbers to a third, for kernels."""

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel

PairTable = NDArray[np.int32]  # each row: first, second, value
ABSENT = -1


def empty_table(most_entries: int) -> PairTable:
    return np.full((1 << (3 * most_entries // 2 + 1).bit_length(), 3), ABSENT, np.int32)


@inlined
def _row_for(table: PairTable, first: int, second: int) -> np.uint64:
    mask = len(table) - 1
    row = np.uint64(((first * 0x200003 + second) * 0x2545F4914F6CDD1D >> 32) & mask)
    # One branch for a hit and for a miss alike: the processor cannot guess which it will be.
    while (table[row, 2] != ABSENT) & ((table[row, 0] != first) | (table[row, 1] != second)):
        row = np.uint64((np.int64(row) + 1) & mask)
    return row


@inlined
def look_up(table: PairTable, first: int, second: int) -> int:
    return int(table[_row_for(table, first, second), 2])


@inlined
def store(table: PairTable, first: int, second: int, value: int) -> None:
    row = _row_for(table, first, second)
    table[row, 0], table[row, 1], table[row, 2] = first, second, value


@kernel
def store_rows(table: PairTable, pairs: NDArray[np.int32]) -> None:
    """Makes each row's first two values lead to its number."""
    for row in range(len(pairs)):
        store(table, pairs[row, 0], pairs[row, 1], row)


@kernel
def look_up_neighbours(table: PairTable, row: NDArray[np.int32], values: NDArray[np.int32]) -> None:
    for at in range(len(values)):
        values[at] = look_up(table, row[at], row[at + 1])
