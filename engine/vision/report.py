"""Everything about one window, from the same kernels that scanned it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.core.messages import Message, msg
from engine.images import Picture
from engine.vision.cascade import LEAF, Cascade
from engine.vision.detection import Detection
from engine.vision.evaluator import FLAT, TESTED, examine_window
from engine.vision.probes import Layout, build_program, vote_unit, whole_thresholds
from engine.vision.scan import integral_table, level_pixels
from engine.vision.slide_trace import describe_fate


@dataclass(frozen=True, eq=False)
class WindowReport:
    """Stages after the rejecting one never ran in the scan; here they show what they would say."""

    cascade: Cascade
    window: int
    level: int
    box: tuple[int, int, int, int]
    patch: Picture  # as the cascade saw it
    fate: int
    deviation: float | None  # of its brightness; LBP cascades do not measure it
    sums: NDArray[np.float64]  # by stage
    thresholds: NDArray[np.float64]
    values: NDArray[np.float32]  # by node
    went_left: NDArray[np.bool_]

    @property
    def stages_run(self) -> int:
        return 0 if self.fate <= FLAT else min(self.fate - TESTED + 1, len(self.sums))

    @property
    def accepted(self) -> bool:
        return self.fate - TESTED == len(self.sums)

    @property
    def verdict(self) -> Message:
        return msg("This window {fate}.", fate=describe_fate(self.fate, len(self.sums)))

    @cached_property
    def next_nodes(self) -> NDArray[np.int32]:
        """Where each node sends this window: a place in its tree, or LEAF."""
        left, right = self.cascade.nodes["children"][: len(self.values)].T
        return np.asarray(np.where(self.went_left, left, right))

    @cached_property
    def reached(self) -> NDArray[np.bool_]:
        """Whether the window's way through each tree leads past each node."""
        place = self.cascade.nodes["place"][: len(self.values)]
        reached = place == 0
        for depth in range(self.cascade.largest_tree - 1):
            onward = np.flatnonzero(reached & (place == depth) & (self.next_nodes != LEAF))
            reached[onward - depth + self.next_nodes[onward]] = True
        return np.asarray(reached)

    @cached_property
    def votes(self) -> NDArray[np.float64]:
        left, right = self.cascade.nodes["votes"][: len(self.values)].T
        return np.asarray(np.where(self.went_left, left, right) * self.reached, np.float64)

    @cached_property
    def supports(self) -> NDArray[np.bool_]:
        """Whether each vote is the better one for the object. Both may be positive."""
        tree = np.cumsum(self.cascade.nodes["place"][: len(self.values)] == 0) - 1
        leaves = self.cascade.nodes["children"][: len(self.values)] == LEAF
        votes = self.cascade.nodes["votes"][: len(self.values)]
        middle = np.bincount(tree, (votes * leaves).sum(axis=1)) / np.bincount(
            tree, leaves.sum(axis=1)
        )
        return np.asarray(self.votes > middle[tree])

    def raw_value(self, node: int) -> tuple[float, int]:
        """A Haar feature's weighted sum, and the area that, with the deviation, divides it."""
        area = (self.cascade.width - 2) * (self.cascade.height - 2)
        return float(self.values[node]) * area * (self.deviation or 0), area

    def running_sum(self, stage: int) -> NDArray[np.float64]:
        return np.cumsum(self.votes[self.cascade.stage_nodes(stage)])


def comparison(report: WindowReport, stage: int) -> Message:
    """A stage's sum and threshold, with as many digits as tell them apart."""
    total, threshold = report.sums[stage], report.thresholds[stage]
    digits = next(
        (d for d in (2, 3, 4) if total >= threshold or round(total, d) != round(threshold, d)), 5
    )
    sign = "≥" if total >= threshold else "<"
    return msg(
        "{total:.{digits}f} {sign} {threshold:.{digits}f}",
        total=total,
        sign=sign,
        threshold=threshold,
        digits=digits,
    )


def report_window(detection: Detection, window: int) -> WindowReport:
    scan, cascade = detection.scan, detection.scan.cascade
    number, index = scan.locate(window)
    level = scan.levels[number]
    row, column = divmod(index, level.columns)
    size = (cascade.width, cascade.height) if level.shrunk else (level.box_width, level.box_height)
    patch = level_pixels(detection.grey, level, column * level.step, row * level.step, *size)

    layout = Layout.of(cascade, size[0])
    program = build_program(cascade, layout, level.zoom)
    nodes = cascade.stage_starts[scan.stage_count]
    values, went_left = np.empty(nodes, np.float32), np.empty(nodes, np.bool_)
    sums = np.empty(scan.stage_count, np.int32)
    table = integral_table(patch, layout)
    deviation = examine_window(table, program, values, went_left, sums)

    x, y, width, height = scan.boxes(np.array([window]))[0].tolist()
    unit = np.float64(vote_unit(cascade))
    return WindowReport(
        cascade=cascade,
        window=window,
        level=number,
        box=(x, y, width, height),
        patch=patch,
        fate=int(scan.fates[window]),
        deviation=deviation if cascade.kind == "haar" else None,
        sums=sums * unit,
        thresholds=whole_thresholds(cascade, scan.threshold_shift)[: len(sums)] * unit,
        values=np.nan_to_num(values, posinf=0, neginf=0),  # a window of one grey has no contrast
        went_left=went_left,
    )
