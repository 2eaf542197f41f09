"""The shape of one column, learnt so that its usual values come out about standard normal."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from engine.core.kernels import kernel
from engine.outliers.model import FARTHEST, FEWEST_VALUES, LARGEST_VALUE, Floats, finite
from engine.outliers.ordered import census, fanned_out, past_break, quantile_at, tame_moments

STRAY = 10.0  # how many spreads out a label counts as lying when it looks like a slip
_PILE_REACH = 2.0
_FEWEST_FOR_SKEW = 12
_FEWEST_FOR_BREAKS = 40
_SLIP_RATIO, _SLIP_SPREADS = 4, 3.3


@dataclass(frozen=True)
class NumberShape:
    usual: tuple[float, float]  # the range of most values, for the reasons
    median: float
    count: int  # the values behind `mean` and `spread`
    spread: float = 1
    mean: float = 0.0
    least_spread: float = 0  # counts are no finer than their step
    learnt_from: tuple[float, float] = (math.inf, -math.inf)
    bend: float = 0  # of the log scale; above 0 for a long right tail
    knee: float = 0  # where, on the short side, the log scale gives way to a straight one
    pile: float | None = None  # a value that much of the column shares, such as 0
    slips_below: float = -math.inf  # lower values count as twice as far out

    def scaled(self, values: Floats) -> Floats:
        scaled = np.empty(values.shape)
        self.scale_into(scaled.ravel(), values.ravel())
        return scaled

    def scale_into(self, scaled: Floats, values: Floats) -> None:
        values = np.ascontiguousarray(values, np.float64)
        straight, median = values, float(self.median)
        if self.bend:  # numpy's logarithm is several times as fast as a kernel's
            with np.errstate(over="ignore"):
                straight, median = self.unbent(values), 0.0
        pile = math.nan if self.pile is None else self.pile
        _scale(scaled, values, straight, median, self.mean, 1 / self.spread, pile, self.slips_below)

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
        low, high = max(self.value_at(-spreads), self.slips_below), self.value_at(spreads)
        return (low, high) if self.pile is None else (min(low, self.pile), max(high, self.pile))

    @property
    def _slope(self) -> float:
        """Past the knee: the mean slope up to it. The log's own is too steep near its bound."""
        return -math.log(self.knee) / (1 - self.knee)

    def unbent(self, values: Floats) -> Floats:
        if not self.bend:
            return values - self.median
        stretched = 1 + self.bend * (values - self.median)
        curved = np.maximum(stretched, self.knee)
        return (np.log(curved) + np.minimum(stretched - self.knee, 0) * self._slope) / self.bend


@kernel
def _scale(
    scaled: Floats,
    values: Floats,
    straight: Floats,
    median: float,
    mean: float,
    steep: float,
    pile: float,
    slips_below: float,
) -> None:
    for row in range(len(values)):
        own = (straight[row] - median - mean) * steep
        reach = _PILE_REACH if values[row] == pile else FARTHEST
        own = 2 * own if values[row] < slips_below else own
        own = reach if own > reach else own  # never so for a gap
        scaled[row] = -reach if own < -reach else own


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


def number_shape(column: Floats, straighten: bool) -> NumberShape:
    values = np.sort(column)
    if not (len(values) and -LARGEST_VALUE < values[0] <= values[-1] < LARGEST_VALUE):
        values = finite(values)
    if len(values) < FEWEST_VALUES:  # nothing to learn from, so only an infinity stands out
        return NumberShape((-math.inf, math.inf), 0, 3, LARGEST_VALUE, least_spread=LARGEST_VALUE)
    outer = int(_outer_level(len(values)) * (len(values) - 1))
    low, high = float(values[outer]), float(values[-1 - outer])
    (commonest, most, steps), pile = census(values), None
    share = most / len(values)
    at_an_end = commonest in (quantile_at(values, 0.02), quantile_at(values, 0.98))
    if share == 1 or (most >= 5 and share > (0.2 if at_an_end else 0.5)):
        pile, rest = commonest, values[values != commonest]
        if len(rest) < _FEWEST_FOR_SKEW:
            spread = _spread_around_pile(pile, rest)
            return NumberShape((low, high), pile, len(values), spread, 0.0, spread, pile=pile)
        values = rest
    steps.partition(quartile := (len(steps) - 1) // 4)
    step = max(float(steps[quartile]), 1 / LARGEST_VALUE)
    if straighten and len(steps) >= _FEWEST_FOR_BREAKS / 2 and len(values) >= _FEWEST_FOR_BREAKS:
        values = _up_to_breaks(values)
    shape = _standardised(_bent(values, (low, high), step, pile, straighten), values)
    if straighten and pile is None and low > shape.median / 2 > 0:
        # In a measure that keeps well clear of 0, a slipped decimal point is far off by ratio.
        slip = min(shape.median / _SLIP_RATIO, shape.value_at(-_SLIP_SPREADS))
        return replace(shape, slips_below=slip if slip > 0 else -math.inf)
    return shape


def _spread_around_pile(pile: float, rest: Floats) -> float:
    """The few other values are the measure of each other. One alone has only the pile's size."""
    if len(rest) >= (3 if pile else 2):
        spread = float(np.sort(np.abs(rest - pile))[-2])
    else:
        spread = abs(pile) / 2 or 1.0
    return max(spread, 1 / LARGEST_VALUE)


def _outer_level(count: int) -> float:
    return min(0.25, max(0.05, 2.5 / count))


def _up_to_breaks(ordered: Floats) -> Floats:
    """Without the ends past a wide empty stretch, so that many errors do not pass for a tail."""
    first, last = past_break(ordered[::-1].copy()), past_break(ordered)
    return ordered[first : len(ordered) - last]


def _bent(
    ordered: Floats, usual: tuple[float, float], step: float, pile: float | None, straighten: bool
) -> NumberShape:
    """The shifted log scale on which two outer quantiles are equally far from the median."""
    level, untied = _outer_level(len(ordered)), fanned_out(ordered, step)
    untied.sort()  # with ties fanned out, the quantiles of counts are smooth
    low, median, high = (quantile_at(untied, each) for each in (level, 0.5, 1 - level))
    below, above = median - low, high - median
    bend, knee, width = 0.0, 0.0, below + above
    if straighten and len(ordered) >= _FEWEST_FOR_SKEW and min(below, above) > 0:
        skew = math.log(above / below)
        spans_magnitudes = ordered[0] >= 0 and high > 4 * low and skew > 0
        chance = 0 if spans_magnitudes else 5 / math.sqrt(len(ordered))
        if abs(skew) > max(0.1, chance):
            bend, knee = 1 / below - 1 / above, min(below, above) / max(below, above)
            width = 2 * skew / bend  # the scale puts each quantile at skew / bend
    spread = max(width / (-2 * float(special.ndtri(level))), step)
    return NumberShape(
        usual, median, len(ordered), spread, least_spread=step, bend=bend, knee=knee, pile=pile
    )


def _standardised(shape: NumberShape, ordered: Floats) -> NumberShape:
    """The mean and standard deviation of all but the wild values."""
    limit = wild_limit(len(ordered)) * shape.spread
    mean, spread, start, stop = tame_moments(shape.unbent(ordered), limit)
    return replace(
        shape,
        mean=mean,
        spread=max(spread, shape.least_spread),
        count=stop - start,
        learnt_from=(float(ordered[start]), float(ordered[stop - 1])),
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
