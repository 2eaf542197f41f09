"""One window's way through a cascade, a feature at a time."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.core.messages import Message, msg
from engine.vision.cascade import LEAF, Cascade
from engine.vision.report import WindowReport

Outline = list[tuple[float, float]]

# Column and row of the cell behind each bit of an LBP code, from the highest bit down.
_LBP_CELLS = ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1))


@dataclass(frozen=True)
class FeatureFrame:
    node: int
    stage: int  # from 0
    number: int  # within the stage, from 1
    value: float  # LBP: the code
    threshold: float | None  # LBP has a set of codes instead
    went_left: bool
    reached: bool
    next_number: int | None  # of the feature that the tree asks next
    vote: float
    supports: bool
    running_sum: float

    @property
    def digits(self) -> int:
        """After the point: enough to tell the value from the threshold."""
        differ = (n for n in (4, 5) if round(self.value, n) != round(self.threshold or 0, n))
        return next(differ, 6)


class FeatureTrace:
    def __init__(self, report: WindowReport) -> None:
        self.report = report
        self._running_sums = cache(report.running_sum)

    def __len__(self) -> int:
        return len(self.report.values)

    def frame(self, step: int) -> FeatureFrame:
        report, cascade = self.report, self.report.cascade
        stage = cascade.stage_of(step)
        number = step - cascade.stage_nodes(stage).start + 1
        child, place = int(report.next_nodes[step]), int(cascade.nodes["place"][step])
        return FeatureFrame(
            node=step,
            stage=stage,
            number=number,
            value=float(report.values[step]),
            threshold=float(cascade.nodes["threshold"][step]) if cascade.kind == "haar" else None,
            went_left=bool(report.went_left[step]),
            reached=bool(report.reached[step]),
            next_number=None if child == LEAF else number - place + child,
            vote=float(report.votes[step]),
            supports=bool(report.supports[step]),
            running_sum=float(self._running_sums(stage)[number - 1]),
        )

    def caption(self, step: int) -> Message:
        frame = self.frame(step)
        where = msg("Stage {stage}, feature {number}", stage=frame.stage + 1, number=frame.number)
        if frame.stage >= self.report.stages_run:
            where = msg("{where} (never reached by this window)", where=where)
        if not frame.reached:
            return msg("{where} is not asked: its tree took another branch.", where=where)
        if frame.next_number is not None:
            return msg(
                "{where}: {test}, so feature {next} decides.",
                where=where,
                test=_test(frame),
                next=frame.next_number,
            )
        return msg(
            "{where}: {test}, so it votes {vote:.2f}, making {total:.2f} where the stage "
            "needs {needed:.2f}.",
            where=where,
            test=_test(frame),
            vote=frame.vote,
            total=frame.running_sum,
            needed=self.report.thresholds[frame.stage],
        )


def _test(frame: FeatureFrame) -> Message:
    if frame.threshold is None:
        if frame.went_left:
            return msg("pattern {code:08b} is in its set", code=int(frame.value))
        return msg("pattern {code:08b} is not in its set", code=int(frame.value))
    if frame.went_left:
        return msg(
            "{value:z.{digits}f} is below {limit:z.{digits}f}",
            value=frame.value,
            limit=frame.threshold,
            digits=frame.digits,
        )
    return msg(
        "{value:z.{digits}f} is not below {limit:z.{digits}f}",
        value=frame.value,
        limit=frame.threshold,
        digits=frame.digits,
    )


def feature_shapes(cascade: Cascade, node: int, value: float) -> list[tuple[Outline, bool]]:
    """Outlines in the cascade's window, to be painted in order, and whether each is the light part.

    Haar: a light part adds to the value. LBP: a light cell is at least as bright as the centre.
    """
    record = cascade.nodes[node]
    if cascade.kind == "lbp":
        x, y, width, height = record["rects"][0].tolist()
        return [
            (
                _outline(x + column * width, y + row * height, width, height),
                bool(int(value) & 128 >> bit),
            )
            for bit, (column, row) in enumerate(_LBP_CELLS)
        ]
    return haar_shapes(record)


def learned_set(cascade: Cascade, node: int) -> list[bool]:
    """For each of the 256 patterns, whether it is in an LBP feature's set."""
    words = cascade.nodes["subset"][node].tolist()
    return [bool(words[code // 32] >> code % 32 & 1) for code in range(256)]


def haar_shapes(record: np.void) -> list[tuple[Outline, bool]]:
    return [
        (_outline(x, y, width, height, record["tilted"]), weight > 0)
        for (x, y, width, height), weight in zip(
            record["rects"].tolist(), record["weights"].tolist(), strict=True
        )
        if weight
    ]


def _outline(x: int, y: int, width: int, height: int, tilted: bool = False) -> Outline:
    if tilted:
        return [
            (x, y),
            (x + width, y + width),
            (x + width - height, y + width + height),
            (x - height, y + height),
        ]
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
