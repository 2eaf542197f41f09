"""Runs one cascade over every window of a picture, and keeps one byte a window."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from engine.core.progress import Progress
from engine.core.threads import run_pieces, thread_count
from engine.vision.bands import cut_into_bands
from engine.vision.cascade import Cascade
from engine.vision.evaluator import TESTED
from engine.vision.integral import fill_integrals, resize_part
from engine.vision.levels import Level
from engine.vision.packing import plan_sweep
from engine.vision.probes import Layout, vote_unit, whole_thresholds
from engine.vision.sweep import MARGIN_BITS, sweep_bands, sweep_grid

_ENTRIES_A_PAGE, _BYTES_A_PIECE = 1024, 2**23


@dataclass(frozen=True, eq=False)
class Scan:
    """Windows are numbered through all levels, smallest first, each level in reading order."""

    cascade: Cascade
    threshold_shift: float
    levels: Sequence[Level]
    level_starts: NDArray[np.int64]
    fates: NDArray[np.uint8]
    passed: NDArray[np.int64]  # by level: not skipped, not flat either, past stage 1, past 2...
    hits: NDArray[np.int64]  # the windows that passed every stage, in order
    margins: NDArray[np.float64]  # each hit's lead over the last stage's threshold

    @property
    def stage_count(self) -> int:
        return int(self.passed.shape[1]) - TESTED

    @cached_property
    def survivors(self) -> NDArray[np.int64]:
        """`survivors[f]` windows have a fate of at least f."""
        return np.concatenate([[len(self.fates)], self.passed.sum(axis=0)])

    @cached_property
    def hit_boxes(self) -> NDArray[np.int32]:
        return self.boxes(self.hits)

    def level_fates(self, level: int) -> NDArray[np.uint8]:
        fates = self.fates[self.level_starts[level] : self.level_starts[level + 1]]
        return fates.reshape(-1, self.levels[level].columns)

    def locate(self, window: int) -> tuple[int, int]:
        """A window's level, and its number within that level."""
        level = int(np.searchsorted(self.level_starts, window, side="right")) - 1
        return level, window - int(self.level_starts[level])

    def boxes(self, windows: NDArray[np.int64]) -> NDArray[np.int32]:
        """x, y, width and height in the picture."""
        level = np.searchsorted(self.level_starts, windows, side="right") - 1
        grids, pixels = self._grids
        columns, step, margin, width, height = grids[:, level]
        row, column = np.divmod((windows - self.level_starts[level]).astype(np.int32), columns)
        # In single precision, as OpenCV rounds them.
        x, y = np.rint((np.array([column, row]) * step - margin).astype(np.float32) * pixels[level])
        return np.array([x, y, width, height], np.int32).T.copy()

    @cached_property
    def _grids(self) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        grids = [
            (each.columns, each.step, each.margin, each.box_width, each.box_height)
            for each in self.levels
        ]
        pixels = np.array([each.pixel for each in self.levels], np.float32)
        return np.array(grids, np.int32).reshape(-1, 5).T, pixels


def scan_picture(
    grey: NDArray[np.uint8],
    cascade: Cascade,
    levels: tuple[Level, ...],
    stages: int,
    threshold_shift: float,
    progress: Progress,
) -> Scan:
    starts = np.cumsum([0, *(level.windows for level in levels)])
    fates = np.empty(starts[-1], np.uint8)
    thresholds = whole_thresholds(cascade, threshold_shift)[:stages]
    bands, band_table, pieces = cut_into_bands(levels, cascade.height, thread_count())
    passed = np.zeros((len(bands), TESTED + len(thresholds)), np.int64)
    # One width for all levels, so that they share their programs.
    widest = max((level.width + 2 * level.margin for level in levels), default=0)
    plain, split = Layout.of(cascade, widest), Layout.of(cascade, widest, split=True)

    def room_for_hits(piece: slice) -> NDArray[np.int64]:
        return np.empty(bands[piece][-1].end - bands[piece][0].first_window, np.int64)

    def sweep_shrunken(piece: slice) -> NDArray[np.int64]:
        level = levels[bands[piece.start].level]
        layout = split if level.step == 2 else plain
        table, table_rows = layout.new_table(max(band.height for band in bands[piece]))
        plan, hits = plan_sweep(cascade, layout, level, thresholds), room_for_hits(piece)
        count = sweep_bands(
            grey, band_table[piece], table, table_rows, plan, fates, hits, passed[piece]
        )
        return hits[:count].copy()

    def sweep_enlarged(whole: NDArray[np.int32], piece: slice) -> NDArray[np.int64]:
        hits, count = room_for_hits(piece), 0
        for band, counts in zip(bands[piece], passed[piece], strict=True):
            table, row_stride = whole[band.top * plain.row_length :], band.step * plain.row_length
            plan = plan_sweep(cascade, plain, levels[band.level], thresholds)
            grid = fates[band.first_window : band.end].reshape(band.rows, -1)
            count += sweep_grid(
                table, row_stride, band.step, plan, band.first_window, grid, hits[count:], counts
            )
        return hits[:count].copy()

    if all(level.shrunk for level in levels):
        found = run_pieces(sweep_shrunken, pieces, progress)
    else:
        whole = integral_table(grey, plain, max(level.step for level in levels), progress)
        found = run_pieces(partial(sweep_enlarged, whole), pieces, progress)
    progress.check()
    hits, margins = np.divmod(
        np.sort(np.concatenate([np.empty(0, np.int64), *found])), 1 << MARGIN_BITS
    )
    by_level = np.add.reduceat(passed, np.searchsorted(band_table[:, 0], starts[:-1]))
    return Scan(
        cascade,
        threshold_shift,
        levels,
        starts,
        fates,
        by_level,
        hits,
        margins * vote_unit(cascade),
    )


def level_pixels(
    grey: NDArray[np.uint8], level: Level, left: int, top: int, width: int, height: int
) -> NDArray[np.uint8]:
    """Part of the picture as a level sees it. (0, 0) is the corner of the level's margin."""
    part = np.empty((height, width), np.uint8)
    resize_part(grey, level.width, level.height, left - level.margin, top - level.margin, part)
    return part


def integral_table(
    pixels: NDArray[np.uint8], layout: Layout, stride: int = 1, progress: Progress | None = None
) -> NDArray[np.int32]:
    flat, by_rows = layout.new_table(len(pixels), stride)
    # Most of a large table's time goes on getting fresh memory, which can be shared and cancelled.
    parts = np.array_split(flat[::_ENTRIES_A_PAGE], 1 + flat.nbytes // _BYTES_A_PIECE)
    run_pieces(lambda part: part.fill(0), parts, (progress or Progress()).silent())
    fill_integrals(pixels, by_rows, layout.split)
    return flat
