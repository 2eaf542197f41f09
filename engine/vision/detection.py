"""`detect`: from a picture to boxes, with the record of how they were found."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.images import Picture, to_grey
from engine.vision.cascade import MAX_STAGES, Cascade
from engine.vision.grouping import MAX_SIDE, Boxes, Groups, group_hits
from engine.vision.leaning import leaning_hits
from engine.vision.levels import Level, Search, plan_levels
from engine.vision.parameters import DetectParameters
from engine.vision.scan import Scan, scan_picture
from engine.vision.stage_trace import StageTrace
from engine.vision.stock import stock_cascade

MAX_WINDOWS = 1_000_000_000
AUTOMATIC_WINDOWS = 5_000_000  # a Full HD frame at every size
_THOROUGH_ENLARGEMENT = 1.5


@dataclass(frozen=True, eq=False)
class Detection:
    boxes: Boxes  # x, y, width, height; the surest first
    scores: NDArray[np.float64]
    parameters: DetectParameters
    grey: Picture
    scan: Scan  # of the upright picture
    hits: Boxes  # those of `scan`, then those of a thorough search's leaning scans
    groups: Groups
    box_groups: NDArray[np.int64]  # the group behind each box

    @cached_property
    def trace(self) -> StageTrace:
        return StageTrace(self)

    def box_of_window(self, window: int) -> int | None:
        """The box that a window was merged into, if any."""
        group = self.groups.of_hit[np.flatnonzero(self.scan.hits == window)]
        return next(iter(np.flatnonzero(np.isin(self.box_groups, group)).tolist()), None)


def detect(
    image: Picture,
    cascade: Cascade | None = None,
    *,
    progress: Progress | None = None,
    **settings: Any,
) -> Detection:
    """Find a cascade's object, or frontal faces. `settings` are fields of `DetectParameters`."""
    parameters = DetectParameters.checked(settings)
    grey, progress = to_grey(image), progress or Progress()
    cascade = cascade or stock_cascade()
    search, levels = _plan(grey, cascade, parameters)

    progress.begin(msg("Scanning the picture"))
    stages = parameters.stages or MAX_STAGES
    scan = scan_picture(grey, cascade, levels, stages, parameters.threshold_shift, progress)
    progress.check()
    found = [(scan.hit_boxes, scan.margins)]
    if parameters.preset == "thorough":
        found += leaning_hits(grey, scan, search, progress)
    hits, margins = (np.concatenate(column) for column in zip(*found, strict=True))

    progress.begin(msg("Merging overlapping windows"))
    groups = group_hits(hits, margins, parameters.min_neighbors, progress)
    kept = np.flatnonzero(groups.kept)
    kept = kept[np.argsort(-groups.confidence[kept], kind="stable")]
    boxes, scores = _clipped(groups.boxes[kept], grey), groups.confidence[kept]
    for array in (boxes, scores, hits, scan.fates):
        array.setflags(write=False)
    return Detection(boxes, scores, parameters, grey, scan, hits, groups, kept)


def _plan(
    grey: Picture, cascade: Cascade, parameters: DetectParameters
) -> tuple[Search, tuple[Level, ...]]:
    height, width = grey.shape
    if max(height, width) > MAX_SIDE:
        raise StepglassError(
            msg(
                "The picture is longer than the limit of {limit:,} pixels. Cut it into parts.",
                limit=MAX_SIDE,
            )
        )
    smallest, largest = parameters.min_size or 0, parameters.max_size or 0
    if 0 < largest < smallest:
        raise StepglassError(
            msg(
                "The smallest size ({smallest} px) is above the largest ({largest} px). "
                "Lower the one or raise the other.",
                smallest=smallest,
                largest=largest,
            )
        )
    search = Search(parameters.scale_factor, smallest, largest, parameters.scaling == "image")
    if parameters.preset == "thorough":
        search = replace(
            search, shrink_picture=True, first_scale=1 / _THOROUGH_ENLARGEMENT, overhang=0.2
        )
    if parameters.min_size is None:
        search = replace(search, min_size=suitable_size(grey, cascade, parameters))
    levels = plan_levels(width, height, cascade, search)
    windows = sum(level.windows for level in levels)
    if windows > MAX_WINDOWS:
        raise StepglassError(
            msg(
                "These settings need {windows:,} windows, and the limit is {limit:,}. "
                "Raise the smallest size or the size step.",
                windows=windows,
                limit=MAX_WINDOWS,
            )
        )
    return search, levels


def suitable_size(
    picture: Picture,
    cascade: Cascade,
    parameters: DetectParameters,
    windows: int = AUTOMATIC_WINDOWS,
) -> int:
    """The smallest size that keeps a search within so many windows; 0 if every size does.

    Judged at the usual size step, so that a finer step never hides the smaller objects.
    """
    levels = plan_levels(picture.shape[1], picture.shape[0], cascade, Search(1.1))
    from_here_on = np.cumsum([level.windows for level in reversed(levels)])[::-1]
    first = int((from_here_on > windows).sum())
    if first == 0:
        return 0
    size = levels[min(first, len(levels) - 1)].box_width
    if parameters.preset == "thorough":
        size = round(size / _THOROUGH_ENLARGEMENT)
    return min(size, parameters.max_size or size)


def _clipped(boxes: Boxes, grey: Picture) -> Boxes:
    corners = boxes[:, :2].clip(min=0)
    far_corners = np.minimum(boxes[:, :2] + boxes[:, 2:], grey.shape[::-1])
    return np.hstack([corners, far_corners - corners]).astype(np.int32)
