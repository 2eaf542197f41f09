"""Kernels that number equal words alike, and put the words of a text's chunks back in order."""

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import Units


@inlined
def _are_equal(units: Units, starts: Offsets, one: int, other: int) -> bool:
    here, there, end = starts[one], starts[other], starts[one + 1]
    if end - here != starts[other + 1] - there:
        return False
    while here < end and units[np.uint64(here)] == units[np.uint64(there)]:
        here, there = here + 1, there + 1
    return bool(here == end)


@kernel
def number_rows(units: Units, starts: Offsets) -> tuple[Ids, Ids]:
    """For each row the number of its kind, and for each kind its first row."""
    rows, size, known = len(starts) - 1, 2, 0
    while size < 2 * rows:
        size *= 2
    slots = np.full(size, -1, np.int32)
    kinds, firsts = np.empty(rows, np.int32), np.empty(rows, np.int32)
    for row in range(rows):
        mixed = 0
        for at in range(starts[row], starts[row + 1]):
            mixed = (mixed + units[np.uint64(at)] + 1) * 0x2545F4914F6CDD1D
        slot = (mixed >> 33) & (size - 1)
        while slots[slot] >= 0 and not _are_equal(units, starts, row, firsts[slots[slot]]):
            slot = (slot + 1) & (size - 1)
        if slots[slot] < 0:
            slots[slot], firsts[known] = known, row
            known += 1
        kinds[row] = slots[slot]
    return kinds, firsts[:known]


@kernel
def words_in_order(
    starts: Offsets, kinds: Ids, first_words: Offsets, words: Ids, lengths: Offsets
) -> tuple[Ids, Ids]:
    """The word and offset of each occurrence. A chunk of kind k has `words[first_words[k]:]`.

    Offsets are counted back from a chunk's end, because what is dropped is its leading space.
    """
    total = 0
    for kind in kinds:
        total += first_words[kind + 1] - first_words[kind]
    order, offsets = np.empty(total, np.int32), np.empty(total, np.int32)
    for chunk in range(len(kinds) - 1, -1, -1):
        offset, kind = starts[chunk + 1], kinds[chunk]
        for at in range(first_words[kind + 1] - 1, first_words[kind] - 1, -1):
            total -= 1
            offset = max(starts[chunk], offset - lengths[words[at]])
            order[total], offsets[total] = words[at], offset
    return order, offsets
