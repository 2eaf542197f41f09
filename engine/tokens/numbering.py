"""Gives equal rows of units the same number, in the order in which they first appear."""

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, Lanes, lane, load, prefetch, running_total, store, to_bits
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import Units

STRIDE = 2 * LANES  # units read at once: a whole word as a rule, so that its length is no branch
AHEAD = 12  # items to fetch early: enough to hide a read from main memory

Hashes = NDArray[np.int32]

_FREE = -1
_SLOTS_A_ROW = 4  # at least; a sparse table seldom needs a second look
_MASKS = np.repeat(np.array([-1, 0], np.int32), STRIDE)
_FACTORS = np.array([pow(0x9E3779B1, 1 + n, 2**31 - 1) | 1 for n in range(STRIDE)], np.int32)


class Numbering:
    """A hash table of the distinct rows so far. Row n is `units[starts[n]:starts[n + 1]]`."""

    def __init__(self) -> None:
        self._known = 0
        self._units, self._starts = np.empty(0, np.int32), np.zeros(1, np.int64)
        self._hashes, self._slots = np.empty(0, np.int32), np.empty(0, np.int32)

    @property
    def units(self) -> Units:
        return self._units[: self._starts[self._known]]

    @property
    def starts(self) -> Offsets:
        return self._starts[: self._known + 1]

    def add(self, source: Units, firsts: Offsets, ends: Offsets) -> Ids:
        """The number of each `source[first:end]`. STRIDE more units must follow the last."""
        numbers, done = np.empty(len(firsts), np.int32), 0
        if len(firsts):
            self._make_room_for_units(int(ends[-1] - firsts[0]))
            hashes = np.empty_like(numbers)
            _hash_rows(source, firsts, ends, hashes)
        while done < len(firsts):
            if self._known == len(self._hashes):
                self._make_room_for_rows(len(firsts) - done)
            table = self._slots, self._hashes, self._units, self._starts
            done, self._known = _number_rows(
                source, firsts, ends, hashes, done, table, self._known, numbers
            )
        return numbers

    def add_flat(self, units: Units, starts: Offsets) -> Ids:
        """`add`, for rows that lie end to end."""
        return self.add(padded(units), starts[:-1], starts[1:])

    def _make_room_for_units(self, more: int) -> None:
        used = self.units
        if len(used) + more + STRIDE > len(self._units):
            self._units = np.empty(2 * (len(used) + more) + STRIDE, np.int32)
            self._units[: len(used)] = used

    def _make_room_for_rows(self, waiting: int) -> None:
        known = self._known
        room = 1 << max(known, waiting // 4).bit_length()
        hashes, starts = np.empty(room, np.int32), np.empty(room + 1, np.int64)
        hashes[:known], starts[: known + 1] = self._hashes, self._starts
        self._hashes, self._starts = hashes, starts
        self._slots = np.full(_SLOTS_A_ROW * room, _FREE, np.int32)
        _fill_slots(hashes[:known], self._slots)


def padded(units: Units) -> Units:
    """With room for a stride to be read from anywhere."""
    return np.concatenate([units, _MASKS[STRIDE:]])


@inlined
def place_in(mixed: int, size: int) -> np.uint64:
    """A hash's place in a table, by its highest bits: only those of a product depend on all."""
    return np.uint64((mixed >> 32 & 0xFFFFFFFF) * size >> 32)


@inlined
def _stride_at(units: Units, at: int, left: int) -> tuple[Lanes, Lanes]:
    """With zeros in place of all but the first `left` units."""
    mask = STRIDE - min(left, STRIDE)
    return (
        load(units, at, None) & load(_MASKS, mask, None),
        load(units, at + LANES, None) & load(_MASKS, mask + LANES, None),
    )


@kernel
def _hash_rows(source: Units, firsts: Offsets, ends: Offsets, hashes: Hashes) -> None:
    for row in range(len(firsts)):
        at, end = firsts[row], ends[row]
        mixed = end - at
        while True:
            low, high = _stride_at(source, at, end - at)
            terms = low * load(_FACTORS, 0, None) + high * load(_FACTORS, LANES, None)
            mixed = ((mixed + lane(running_total(terms), LANES - 1)) * 0x2545F4914F6CDD1D) >> 32
            at += STRIDE
            if at >= end:
                break
        hashes[row] = mixed


@inlined
def _are_equal(source: Units, here: int, units: Units, there: int, left: int) -> bool:
    while True:
        low, high = _stride_at(source, here, left)
        other_low, other_high = _stride_at(units, there, left)
        is_same = (low >= other_low) & (other_low >= low)
        is_same = is_same & (high >= other_high) & (other_high >= high)
        if to_bits(is_same) != 2**LANES - 1:
            return False
        if left <= STRIDE:
            return True
        here, there, left = here + STRIDE, there + STRIDE, left - STRIDE


@kernel
def _number_rows(
    source: Units,
    firsts: Offsets,
    ends: Offsets,
    hashes: Hashes,
    done: int,
    table: tuple[Ids, Hashes, Units, Offsets],
    known: int,
    numbers: Ids,
) -> tuple[int, int]:
    """Stops early if the table is full. Gives how many rows are done, and how many are known."""
    slots, known_hashes, units, starts = table
    mask, one = np.uint64(len(slots) - 1), np.uint64(1)  # an unsigned index needs no test
    for row in range(np.uint64(done), np.uint64(len(firsts))):
        later = row + np.uint64(AHEAD)
        if later < len(firsts):
            prefetch(slots, np.uint64(hashes[later]) & mask)
        first, length, slot = firsts[row], ends[row] - firsts[row], np.uint64(hashes[row]) & mask
        while slots[slot] != _FREE:
            old = np.uint64(slots[slot])
            if starts[old + one] - starts[old] == length and _are_equal(
                source, first, units, starts[old], length
            ):
                break
            slot = (slot + one) & mask
        if slots[slot] == _FREE:
            if known == len(known_hashes):
                return int(np.int64(row)), known
            start = starts[known]
            for at in range(0, length, STRIDE):
                store(units, start + at, load(source, first + at, None))
                store(units, start + at + LANES, load(source, first + at + LANES, None))
            slots[slot], known_hashes[known], starts[known + 1] = known, hashes[row], start + length
            known += 1
        numbers[row] = slots[slot]
    return len(firsts), known


@kernel
def _fill_slots(hashes: Hashes, slots: Ids) -> None:
    mask = len(slots) - 1
    for row in range(len(hashes)):
        slot = hashes[row] & mask
        while slots[slot] != _FREE:
            slot = (slot + 1) & mask
        slots[slot] = row
