"""One outlier method on a sheet: its steps, and the histogram of its scores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.cleaning.numbering import with_file_rows
from engine.cleaning.review import Review
from engine.core.lesson import Chapter, Lesson
from engine.core.progress import Progress
from engine.imputation.cells import Numbers, Rows
from engine.outliers.lesson import explain_step
from engine.outliers.plane import within
from engine.outliers.sketch import Sketch, Sketcher

Extent = tuple[float, float, float, float]

_BINS = 48
_FEWEST_TO_PIN = 20  # among fewer points, none is squeezed out of sight
_SQUEEZED = 3  # the whole axis is so many times as long as what most points need


@dataclass(frozen=True, eq=False)
class ScoreLesson(Lesson[Chapter]):
    review: Review
    sketcher: Sketcher
    ordered: Numbers  # the scores, rising

    def __len__(self) -> int:
        return len(self.sketcher.trace)

    def frame(self, step: int) -> Chapter:
        own, numbers = self.sketcher.trace.frame(step), self.review.sheet.live_file_rows
        lines, formula = explain_step(self.review.odd, own, self.sketcher.row)
        told = tuple(with_file_rows(each, numbers) for each in formula)
        return Chapter(with_file_rows(own.caption, numbers), lines, told)

    @cached_property
    def edges(self) -> Numbers:
        """A few huge scores would squeeze the rest into one bin, so the last bin holds them."""
        scores, cutoff = self.ordered, self.review.odd.threshold
        low = min(scores[0], cutoff)
        usual = max(scores[int(0.9 * (len(scores) - 1))], cutoff) - low
        high = max(min(scores[-1], low + 2.2 * usual), cutoff + 0.25 * usual)
        return np.linspace(low, high if high > low else low + 1, _BINS + 1)

    @property
    def is_cut_short(self) -> bool:
        return bool(self.ordered[-1] > self.edges[-1])

    def counts(self, above: float = -np.inf) -> NDArray[np.int64]:
        ends = np.append(np.searchsorted(self.ordered, self.edges[:-1]), len(self.ordered))
        return np.diff(ends.clip(min=np.searchsorted(self.ordered, above, "right")))

    def is_flagged(self, live: Rows, cutoff: float) -> NDArray[np.bool_]:
        """At a cut-off that is being dragged. Rows that were kept are not."""
        odd, scores = self.review.odd, self.review.odd.scores[live]
        was_kept = (scores > odd.threshold) & ~np.isin(self.sheet_rows(live), self.review.rows)
        return np.asarray((scores > cutoff) & ~was_kept)

    def caught(self, step: int, lasso: Numbers, extent: Extent) -> Rows:
        """Rows of the sheet, drawn or not. A point that is pinned counts where it is drawn."""
        sketch = self.sketcher.sketch(step, self.review.odd.threshold)
        points, beyond = pinned(sketch.points, extent)
        at_the_edge = sketch.rows[beyond][within(points[beyond], lasso)]
        return self.sheet_rows(np.union1d(self.sketcher.inside(step, lasso), at_the_edge))

    def sheet_rows(self, live: Rows) -> Rows:
        return self.review.sheet.alive[live]


def score_lesson(
    review: Review, across: str | None, up: str | None, row: int | None, progress: Progress
) -> ScoreLesson:
    """`row` is the sheet's. Without one, the steps follow the strangest that is still flagged."""
    followed = review.rows[0] if row is None and len(review.rows) else row
    live = None if followed is None else review.live_row(int(followed))
    sketcher = Sketcher(review.odd, across, up, live, progress)
    return ScoreLesson(review, sketcher, np.sort(review.odd.scores.clip(-1e300, 1e300)))


def near_extent(sketch: Sketch) -> Extent:
    """The sketch's extent, less the empty stretch out to a few wild points."""
    box = np.reshape(sketch.extent, (2, 2)).astype(float)
    if len(sketch.points) >= _FEWEST_TO_PIN:
        for side, (low, high) in enumerate(np.quantile(sketch.points, [0.05, 0.95], axis=0).T):
            reach = high - low
            near = np.clip([low - 0.9 * reach, high + 0.9 * reach], *box[side])
            if sketch.labels[side] is None and 0 < _SQUEEZED * np.ptp(near) < np.ptp(box[side]):
                box[side] = near
    return box[0, 0], box[0, 1], box[1, 0], box[1, 1]


def pinned(points: Numbers, extent: Extent) -> tuple[Numbers, NDArray[np.bool_]]:
    """Points beyond the extent are moved to just inside its edge. Also says which they are."""
    low, high = np.reshape(extent, (2, 2)).T
    beyond, margin = (points < low) | (points > high), 0.025 * (high - low)
    moved = np.where(beyond, points.clip(low + margin, high - margin), points)
    return moved, np.asarray(beyond.any(axis=1))
