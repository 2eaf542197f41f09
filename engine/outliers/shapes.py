"""The shape of one column, learnt so that its usual values come out about standard normal."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from engine.outliers.measuring import ROUNDING
from engine.outliers.model import FEWEST_VALUES, LARGEST_VALUE, Floats, finite
from engine.outliers.ordered import FEWEST_FOR_SKEW, Outline, outlines, tame_moments
from engine.outliers.scaling import Scale, scale_column, scale_columns

STRAY = 10.0  # how many spreads out a label counts as lying when it looks like a slip
_SLIP_RATIO, _SLIP_SPREADS = 4, 3.3
_FEWEST_IN_A_TAIL, _TAIL_LENGTHS = 18, 20
_NORMAL = NormalDist()


@dataclass(frozen=True)
class NumberShape:
    usual: tuple[float, float]  # the range of most values, for the reasons
    median: float
    count: int  # the values behind `mean` and `spread`
    spread: float = 1.0
    mean: float = 0.0
    least_spread: float = 0  # counts are no finer than their step
    learnt_from: tuple[float, float] = (math.inf, -math.inf)
    bend: float = 0  # of the log scale; above 0 for a long right tail
    knee: float = 0  # where, on the short side, the log scale gives way to a straight one
    pile: float | None = None  # a value that much of the column shares, such as 0
    slips_below: float = -math.inf  # lower values count as twice as far out
    slips_above: float = math.inf  # and so do higher ones

    def scaled(self, values: Floats) -> Floats:
        scaled = np.empty(values.shape)
        self.scale_into(scaled.ravel(), values.ravel())
        return scaled

    def scale_into(self, scaled: Floats, values: Floats) -> None:
        values = straight = np.ascontiguousarray(values, np.float64)
        if self.bend:  # numpy's logarithm is several times as fast as a kernel's
            with np.errstate(over="ignore"):
                straight = self.unbent(values)
        scale_column(scaled, values, straight, self.scale)

    @property
    def scale(self) -> Scale:
        median = 0.0 if self.bend else self.median
        pile = math.nan if self.pile is None else self.pile
        return median, self.mean, self.spread, pile, self.slips_below, self.slips_above

    def value_at(self, spreads: float) -> float:
        """The value that lies so many spreads from the mean."""
        return float(self.values_at(np.array(spreads)))

    def values_at(self, spreads: Floats) -> Floats:
        unbent = self.mean + spreads * self.spread
        if not self.bend:
            return self.median + unbent
        past_knee = self.bend * unbent - math.log(self.knee)
        curved = self.knee * np.exp(np.minimum(past_knee, 200))
        stretched = np.where(past_knee > 0, curved, self.knee + past_knee / self._slope)
        return np.asarray(self.median + (stretched - 1) / self.bend)

    def fences(self, spreads: float) -> tuple[float, float]:
        # A slip counts double, so it needs only half the way.
        low = max(self.value_at(-spreads), min(self.slips_below, self.value_at(-spreads / 2)))
        high = min(self.value_at(spreads), max(self.slips_above, self.value_at(spreads / 2)))
        return (low, high) if self.pile is None else (min(low, self.pile), max(high, self.pile))

    @property
    def _slope(self) -> float:
        """Past the knee: the mean slope up to it. The log's own is too steep near its bound."""
        return -math.log(self.knee) / (1 - self.knee)

    def unbent(self, values: Floats) -> Floats:
        """Of a shape with a bend."""
        stretched = 1 + self.bend * (values - self.median)
        curved = np.maximum(stretched, self.knee)
        return (np.log(curved) + np.minimum(stretched - self.knee, 0) * self._slope) / self.bend


@dataclass(frozen=True, eq=False)
class LabelShape:
    counts: Floats  # of each code; the last stands for every label that was not seen
    rarity: Floats  # from 0 for the commonest label to 1, or `STRAY`

    def scaled(self, codes: Floats) -> Floats:
        known = np.fmin(codes, len(self.rarity) - 1).astype(np.int64)
        return np.where(np.isnan(codes), np.nan, self.rarity[known])

    def scale_into(self, scaled: Floats, codes: Floats) -> None:
        scaled[:] = self.scaled(codes)


Shape = NumberShape | LabelShape

# Where there is nothing to learn from, only an infinity stands out.
_SHAPELESS = NumberShape((-math.inf, math.inf), 0.0, 3, LARGEST_VALUE, least_spread=LARGEST_VALUE)


def scaled_with_gaps(values: Floats, shapes: tuple[Shape, ...]) -> tuple[Floats, int]:
    """Rows as points, and the number of gaps in them."""
    points = np.empty(values.shape, order="F")
    numbers = [each if isinstance(each, NumberShape) else _SHAPELESS for each in shapes]
    gaps = scale_columns(points.T, values.T, np.array([each.scale for each in numbers]))
    for place, shape in enumerate(shapes):
        if isinstance(shape, LabelShape) or shape.bend:
            shape.scale_into(points[:, place], values[:, place])
    return points, gaps


def scaled(values: Floats, shapes: tuple[Shape, ...]) -> Floats:
    return scaled_with_gaps(values, shapes)[0]


def label_shape(codes: Floats) -> LabelShape:
    """A label is a stray if it is all but absent while every other label is common."""
    counts = np.append(np.bincount(finite(codes).astype(np.int64)), 0).astype(np.float64)
    rarity = 1 - counts / max(counts.max(), 1)
    total = counts.sum()
    rare = counts <= max(1, total / 5000)
    common, slips = counts[~rare], counts[rare].sum()
    # Beside a single common label, a rare one is just the other answer to a yes-or-no question.
    stand_apart = len(common) > bool(slips) and common.min() >= max(5, 10 * slips)
    if stand_apart and slips <= min(total / 50, max(3, total / 2000)):
        rarity[rare] = STRAY
    return LabelShape(counts, rarity)


def number_shapes(ordered: Floats, figures: Floats, straighten: bool) -> list[NumberShape]:
    """From what `sort_and_outline` gives."""
    return [
        _number_shape(column, Outline._make(own), straighten)
        for column, own in zip(ordered, figures.tolist(), strict=True)
    ]


def sort_and_outline(columns: Floats, straighten: bool) -> tuple[Floats, Floats]:
    """The long part of learning shapes, which needs no GIL. It changes `columns`."""
    columns.sort()
    return columns, outlines(columns, straighten)


def _number_shape(ordered: Floats, outline: Outline, straighten: bool) -> NumberShape:
    if not outline.known:
        return _SHAPELESS
    values = ordered[int(outline.start) : int(outline.stop)]
    usual, pile = (outline.usual_low, outline.usual_high), outline.pile
    if not math.isnan(pile) and len(values) < FEWEST_FOR_SKEW:
        spread = _spread_around_pile(pile, values)
        return NumberShape(usual, pile, int(outline.known), spread, 0.0, spread, pile=pile)
    bend, knee, spread = _bend(values, outline, straighten)
    rough = NumberShape(
        usual,
        outline.median,
        len(values),
        spread,
        least_spread=outline.step,
        bend=bend,
        knee=knee,
        pile=None if math.isnan(pile) else pile,
        slips_above=_slips_above(values, outline.top) if straighten else math.inf,
    )
    shape = _standardised(rough, values)
    if straighten and shape.pile is None and usual[0] > shape.median / 2 > 0:
        # In a measure that keeps well clear of 0, a slipped decimal point is far off by ratio.
        slip = min(shape.median / _SLIP_RATIO, shape.value_at(-_SLIP_SPREADS))
        return replace(shape, slips_below=slip if slip > 0 else -math.inf)
    return shape


def _slips_above(ordered: Floats, usual_top: float) -> float:
    """Many times the usual top of a column whose tail is short, as prices in a few tiers are.

    The spread of such a column is wide, and would hide a value with a slipped decimal point.
    """
    count = len(ordered)
    top, tail = count - 2 - count // 100, max(_FEWEST_IN_A_TAIL, count // 20)
    if top < 2 * tail or not ordered.item(top - tail) > 0:
        return math.inf
    # On a log scale, a tail thins out e times over about this length.
    length = math.log(ordered.item(top - tail // 3) / ordered.item(top - tail))
    ratio = max(_SLIP_RATIO, math.exp(min(_TAIL_LENGTHS * length, 100)))
    return ratio * max(usual_top, ordered.item(top))


def _spread_around_pile(pile: float, rest: Floats) -> float:
    """The few other values are the measure of each other. One alone has only the pile's size."""
    if len(rest) >= (3 if pile else 2):
        spread = float(np.sort(np.abs(rest - pile))[-2])
    else:
        spread = abs(pile) / 2 or 1.0
    return max(spread, ROUNDING * abs(pile), 1 / LARGEST_VALUE)


def _bend(ordered: Floats, outline: Outline, straighten: bool) -> tuple[float, float, float]:
    """The shifted log scale on which two outer quantiles are equally far from the median.

    Gives its bend and knee, and the spread that those quantiles show on it.
    """
    low, median, high = outline.low, outline.median, outline.high
    below, above = median - low, high - median
    bend, knee, width = 0.0, 0.0, below + above
    if straighten and len(ordered) >= FEWEST_FOR_SKEW and min(below, above) > 0:
        skew = math.log(above / below)
        spans_magnitudes = ordered[0] >= 0 and high > 4 * low and skew > 0
        chance = 0 if spans_magnitudes else 5 / math.sqrt(len(ordered))
        if abs(skew) > max(0.1, chance):
            bend, knee = 1 / below - 1 / above, min(below, above) / max(below, above)
            width = 2 * skew / bend  # the scale puts each quantile at skew / bend
    return bend, knee, max(width / (-2 * _NORMAL.inv_cdf(outline.level)), outline.step)


def _standardised(shape: NumberShape, ordered: Floats) -> NumberShape:
    """The mean and standard deviation of all but the wild values."""
    straight, centre = (shape.unbent(ordered), 0.0) if shape.bend else (ordered, shape.median)
    limit = wild_limit(len(ordered)) * shape.spread
    mean, spread, start, stop = tame_moments(straight, centre, limit)
    return replace(
        shape,
        mean=mean,
        spread=max(spread, shape.least_spread),
        count=stop - start,
        learnt_from=(ordered.item(start), ordered.item(stop - 1)),
    )


def relearnt(shape: Shape, column: Floats) -> Shape:
    """The same scale, with the mean and spread of these values."""
    if isinstance(shape, LabelShape):
        return shape
    low, high = shape.learnt_from
    values = np.sort(column[(low <= column) & (column <= high) & (column != shape.pile)])
    return _standardised(shape, values) if len(values) >= FEWEST_VALUES else shape


def wild_limit(count: int) -> float:
    """In spreads. A value beyond it is kept out of the fits, which it would drag along."""
    return 4 + 60 / count
