"""Kernels that take a whole grid of windows through the cascade.

Eight neighbouring windows go through the stages together, for as long as any is alive. Once few
are, most lanes do useless work. The survivors then wait at their stage; later, eight of them at a
time have their corners copied side by side into a *pack*, and go on from there at full speed.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.lanes import (
    LANES,
    Lanes,
    count_bits,
    from_bits,
    lane,
    load,
    spread,
    store,
    store_transposed,
    to_bits,
    where,
)
from engine.vision.evaluator import (
    FLAT,
    SKIPPED,
    TESTED,
    Program,
    Table,
    inverse_contrast,
    lively_windows,
    stage_sum,
)
from engine.vision.integral import fill_integrals, resize_part

MARGIN_BITS = 31  # a hit is its window's number, then its lead over the last threshold
_NOBODY = -1


class Plan(NamedTuple):
    """A cascade prepared for a sweep (see `packing.py`)."""

    program: Program
    packed: Program  # the same, for a pack
    runs: NDArray[np.int64]  # where each eight table entries that a pack holds begin
    too_few: NDArray[np.int64]  # by stage: this many windows alive, or fewer, do better to wait
    thresholds: NDArray[np.int32]


class _Grid(NamedTuple):
    """Where the windows lie in the table, and what is known of each so far.

    A window's `place` counts along rows that are padded to whole lanes.
    """

    table: Table
    row_stride: int
    column_stride: int
    columns: int
    row_length: int
    fates: NDArray[np.uint8]
    scales: NDArray[np.float32]
    sums: NDArray[np.int32]  # at its last stage
    last_waiting: NDArray[np.int32]  # by stage, and then for the hits
    waiting_before: NDArray[np.int32]
    reached: NDArray[np.int32]
    passed: NDArray[np.int64]


class _Pack(NamedTuple):
    table: Table
    places: NDArray[np.int64]
    corners: NDArray[np.int64]
    scales: NDArray[np.float32]


class _Block(NamedTuple):
    """Eight windows on their way."""

    stage: int  # the next one
    alive: int  # a bit a window
    scale: Lanes
    sums: Lanes
    passes: Lanes


def windows_to_skip(rejected: int, skip_first: int) -> int:
    """After a first-stage rejection the next window is skipped. Bit 8 is for the next eight."""
    skipped = skip_first
    for index in range(LANES):
        skipped |= (rejected & ~skipped & 1 << index) << 1
    return skipped


_SKIPS = np.array([[windows_to_skip(bits, first) for bits in range(2**LANES)] for first in (0, 1)])


@inlined
def present_windows(grid: _Grid, column: int) -> int:
    """A bit for each lane that is not past the end of the row."""
    return (1 << min(LANES, grid.columns - column)) - 1


@inlined
def wait_at(grid: _Grid, block: _Block, index: int, place: int) -> None:
    grid.waiting_before[place], grid.sums[place] = (
        grid.last_waiting[block.stage],
        lane(block.sums, index),
    )
    grid.last_waiting[block.stage] = place


@inlined
def advance(grid: _Grid, block: _Block, alive: int, sums: Lanes) -> _Block:
    """Note who has passed the block's stage."""
    grid.passed[TESTED + block.stage] += count_bits(alive)
    passes = block.passes + where(from_bits(alive), np.uint8(1), 0)
    return _Block(block.stage + 1, alive, block.scale, sums, passes)


@inlined
def worth_going_on(plan: Plan, block: _Block) -> bool:
    return (
        block.stage < len(plan.thresholds) and count_bits(block.alive) > plan.too_few[block.stage]
    )


@inlined
def measure_contrast(grid: _Grid, stride: int | None, program: Program, row: int) -> None:
    for column in range(0, grid.columns, LANES):
        scale, lively = spread(np.float32(1)), present_windows(grid, column)
        if not len(program.subsets):
            window = row * grid.row_stride + column * grid.column_stride
            scale = inverse_contrast(grid.table, window, stride, program)
            lively &= lively_windows(scale, program)
        place = row * grid.row_length + column
        store(grid.scales, place, scale)
        store(grid.fates, place, where(from_bits(lively), np.uint8(TESTED), FLAT))


@inlined
def sweep_row(grid: _Grid, stride: int | None, plan: Plan, row: int) -> None:
    table, program, skipped = grid.table, plan.program, 0
    for column in range(0, grid.columns, LANES):
        window, place = (
            row * grid.row_stride + column * grid.column_stride,
            row * grid.row_length + column,
        )
        fates, scale = load(grid.fates, place, None), load(grid.scales, place, None)
        lively, sums = to_bits(fates >= TESTED), spread(np.int32(0))
        if lively:
            sums = stage_sum(table, window, stride, program, 0, scale, grid.reached)
        rejected = lively & to_bits(sums < plan.thresholds[0])
        skipped = _SKIPS[skipped >> LANES & 1, rejected]
        grid.passed[SKIPPED] += count_bits(present_windows(grid, column) & ~skipped)
        grid.passed[FLAT] += count_bits(lively & ~skipped)

        block = _Block(0, lively, scale, sums, spread(np.uint8(0)))
        block = advance(grid, block, lively & ~rejected & ~skipped, sums)
        while worth_going_on(plan, block):
            sums = stage_sum(table, window, stride, program, block.stage, scale, grid.reached)
            block = advance(
                grid, block, block.alive & to_bits(sums >= plan.thresholds[block.stage]), sums
            )

        store(grid.fates, place, where(from_bits(~skipped), fates, SKIPPED) + block.passes)
        waiting = block.alive
        while waiting:
            index = count_bits((waiting & -waiting) - 1)  # of the lowest bit
            wait_at(grid, block, index, place + index)
            waiting &= waiting - 1


@inlined
def fill_pack(grid: _Grid, plan: Plan, pack: _Pack, stage: int) -> int:
    """Copy up to eight of the windows that wait at a stage. Returns how many."""
    count = 0
    while count < LANES and grid.last_waiting[stage] != _NOBODY:
        place = grid.last_waiting[stage]
        grid.last_waiting[stage] = grid.waiting_before[place]
        row = np.uint32(place) // np.uint32(grid.row_length)
        column = place - row * grid.row_length
        pack.places[count], pack.scales[count] = place, grid.scales[place]
        pack.corners[count] = row * grid.row_stride + column * grid.column_stride
        count += 1
    corners = load(pack.corners, 0, None)
    for run in range(len(plan.runs)):
        store_transposed(pack.table, run * LANES * LANES, grid.table, corners, plan.runs[run])
    return count


@inlined
def sweep_pack(grid: _Grid, plan: Plan, pack: _Pack, stage: int) -> None:
    count, scale = fill_pack(grid, plan, pack, stage), load(pack.scales, 0, None)
    block = _Block(stage, (1 << count) - 1, scale, spread(np.int32(0)), spread(np.uint8(0)))
    while block.stage == stage or worth_going_on(plan, block):
        sums = stage_sum(pack.table, 0, None, plan.packed, block.stage, scale, grid.reached)
        block = advance(
            grid, block, block.alive & to_bits(sums >= plan.thresholds[block.stage]), sums
        )
    for index in range(count):
        grid.fates[pack.places[index]] += lane(block.passes, index)
        if block.alive >> index & 1:
            wait_at(grid, block, index, pack.places[index])


@inlined
def list_hits(grid: _Grid, plan: Plan, first_window: int, hits: NDArray[np.int64]) -> int:
    place, count = grid.last_waiting[-1], 0
    while place != _NOBODY:
        window = first_window + place // grid.row_length * grid.columns + place % grid.row_length
        hits[count] = window << MARGIN_BITS | grid.sums[place] - plan.thresholds[-1]
        place, count = grid.waiting_before[place], count + 1
    return count


@kernel
def sweep_grid(
    table: Table,
    row_stride: int,
    stride: int | None,
    plan: Plan,
    first_window: int,
    fates: NDArray[np.uint8],
    hits: NDArray[np.int64],
    passed: NDArray[np.int64],
) -> int:
    """Judge a grid of windows, and write each one's fate. Returns how many `hits` it wrote.

    `passed[f]` becomes the number of windows whose fate is above f.
    """
    rows, columns = fates.shape
    row_length, stages = (columns + LANES - 1) // LANES * LANES, len(plan.thresholds)
    size = rows * row_length
    grid = _Grid(
        table=table,
        row_stride=row_stride,
        column_stride=1 if stride is None else stride,
        columns=columns,
        row_length=row_length,
        fates=np.empty(size, np.uint8),
        scales=np.empty(size, np.float32),
        sums=np.empty(size, np.int32),
        last_waiting=np.full(stages + 1, _NOBODY, np.int32),
        waiting_before=np.empty(size, np.int32),
        reached=np.full(plan.program.slots * LANES, -1, np.int32),
        passed=np.zeros(len(passed), np.int64),  # its own, or threads would share a cache line
    )
    pack = _Pack(
        table=np.empty(len(plan.runs) * LANES * LANES, np.int32),
        places=np.zeros(LANES, np.int64),
        corners=np.zeros(LANES, np.int64),
        scales=np.zeros(LANES, np.float32),
    )
    for row in range(rows):
        measure_contrast(grid, stride, plan.program, row)
        sweep_row(grid, stride, plan, row)
    for stage in range(stages):
        while grid.last_waiting[stage] != _NOBODY:
            sweep_pack(grid, plan, pack, stage)

    for row in range(rows):
        for column in range(columns):
            fates[row, column] = grid.fates[np.uint64(row * row_length + column)]
    for fate in range(len(passed)):
        passed[fate] = grid.passed[fate]
    return list_hits(grid, plan, first_window, hits)


@kernel
def sweep_bands(
    grey: NDArray[np.uint8],
    bands: NDArray[np.int64],
    table: Table,
    table_rows: NDArray[np.int32],
    plan: Plan,
    fates: NDArray[np.uint8],
    hits: NDArray[np.int64],
    passed: NDArray[np.int64],
) -> int:
    """For each band of windows (a row of `bands.Band`): shrink, integrate, and sweep."""
    count = 0
    for band in range(len(bands)):
        first, rows, columns, step, width, height, margin, top, band_height = bands[band, :9]
        pixels = np.empty((band_height, width + 2 * margin), np.uint8)
        resize_part(grey, width, height, -margin, top - margin, pixels)
        fill_integrals(pixels, table_rows, step == 2)
        grid = fates[first : first + rows * columns].reshape(rows, columns)
        row_stride = step * table_rows[0].size
        count += sweep_grid(table, row_stride, None, plan, first, grid, hits[count:], passed[band])
    return count
