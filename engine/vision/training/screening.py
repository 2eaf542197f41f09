"""Kernels that rule out nearly every feature without sorting its values.

A feature's values go into a histogram, the heaviest samples first. The cost of the best threshold
can only grow as samples are added, so the feature is dropped once even that passes the *ceiling*:
the cost that some other feature is known to reach. Weights are whole numbers, so sums are exact.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, Lanes, convert, lane, load, running_total, spread, store, where

CHUNK = 64  # samples that are binned at a time
TOTAL_WEIGHT = 2**30
DROPPED = np.float32(np.inf)

Floats = NDArray[np.float32]
Integers = NDArray[np.int32]
Taps = tuple[tuple[int, int, int, int], tuple[float, float]]


class Lineup(NamedTuple):
    """The samples, heaviest first, padded with weightless ones to whole chunks."""

    integrals: Floats  # by row, column and sample
    scales: Floats
    classes: Integers  # 1 for a positive
    weights: Integers
    weight_so_far: Floats  # after each chunk
    squared: bool  # the cost is Gentle AdaBoost's squared error, not the weight of the mistakes


class _Scratch(NamedTuple):
    strips: Floats
    places: Integers
    histogram: Integers  # the negatives' bins, then the positives'


@inlined
def placed(pattern: Any, line_length: int) -> Taps:
    """As plain numbers, which stay in the processor's registers."""
    cuts, weights = pattern.cuts, pattern.weights
    starts = (
        cuts[0] * line_length,
        cuts[1] * line_length,
        cuts[2] * line_length,
        cuts[3] * line_length,
    )
    return starts, (weights[0], weights[1])


@inlined
def apply_pattern(table: Floats, start: int, pattern: Taps) -> Lanes:
    (first, second, third, last), (whole_weight, inner_weight) = pattern
    whole = load(table, start + last, None) - load(table, start + first, None)
    inner = load(table, start + third, None) - load(table, start + second, None)
    return whole * whole_weight + inner * inner_weight


@inlined
def fill_strips(lineup: Lineup, down: Taps, strips: Floats) -> None:
    """Apply the pattern down the window once, for all the features that share it."""
    for start in range(0, len(strips), LANES):
        store(strips, start, apply_pattern(lineup.integrals, start, down))


@inlined
def feature_values(lineup: Lineup, strips: Floats, across: Taps, sample: int) -> Lanes:
    return apply_pattern(strips, sample, across) * load(lineup.scales, sample, None)


@inlined
def lesser(first: Lanes, second: Lanes) -> Lanes:
    return where(first < second, first, second)


@inlined
def least(values: Lanes) -> float:
    lowest = lane(values, 0)
    for index in range(1, LANES):
        lowest = min(lowest, lane(values, index))
    return lowest  # type: ignore[no-any-return]


@inlined
def value_range(lineup: Lineup, strips: Floats, across: Taps) -> tuple[float, float]:
    """Of the first chunk. The few values beyond it share the outermost bins."""
    low = minus_high = spread(DROPPED)
    for sample in range(0, CHUNK, LANES):
        values = feature_values(lineup, strips, across, sample)
        low, minus_high = lesser(low, values), lesser(minus_high, values * -1)
    return least(low), -least(minus_high)


@inlined
def add_chunk(
    lineup: Lineup, scratch: _Scratch, across: Taps, first: int, low: float, density: float
) -> None:
    bins = len(scratch.histogram) // 2
    for index in range(0, CHUNK, LANES):
        place = (feature_values(lineup, scratch.strips, across, first + index) - low) * density
        place = lesser(where(place >= 0, place, 0), spread(np.float32(bins - 1)))
        half = load(lineup.classes, first + index, None) * bins
        store(scratch.places, index, convert(place, np.int32) + half)
    for index in range(CHUNK):
        weight = lineup.weights[np.uint64(first + index)]
        scratch.histogram[np.uint32(scratch.places[index])] += weight


@inlined
def split_cost(neg: Lanes, pos: Lanes, all_neg: Lanes, all_pos: Lanes, squared: bool) -> Lanes:
    """With these weights of negatives and positives below the threshold."""
    neg_below, neg_above = convert(neg, np.float32), convert(all_neg - neg, np.float32)
    pos_below, pos_above = convert(pos, np.float32), convert(all_pos - pos, np.float32)
    if not squared:
        return lesser(pos_below + neg_above, neg_below + pos_above)
    below, above = neg_below + pos_below + 1, neg_above + pos_above + 1
    return (neg_below * pos_below * above + neg_above * pos_above * below) * 2 / (below * above)


@inlined
def best_costs(histogram: Integers, squared: bool) -> tuple[float, float]:
    """What a threshold between two bins reaches, and what one inside a bin could at best."""
    bins = len(histogram) // 2
    all_neg = all_pos = neg_before = pos_before = spread(np.int32(0))
    for start in range(0, bins, LANES):
        all_neg += load(histogram, start, None)
        all_pos += load(histogram, bins + start, None)
    all_neg = spread(lane(running_total(all_neg), LANES - 1))
    all_pos = spread(lane(running_total(all_pos), LANES - 1))
    reached = bound = spread(DROPPED)
    for start in range(0, bins, LANES):
        own_neg, own_pos = load(histogram, start, None), load(histogram, bins + start, None)
        neg, pos = neg_before + running_total(own_neg), pos_before + running_total(own_pos)
        reached = lesser(reached, split_cost(neg, pos, all_neg, all_pos, squared))
        # At best, it parts the bin's positives from its negatives.
        bound = lesser(bound, split_cost(neg - own_neg, pos, all_neg, all_pos, squared))
        bound = lesser(bound, split_cost(neg, pos - own_pos, all_neg, all_pos, squared))
        neg_before, pos_before = spread(lane(neg, LANES - 1)), spread(lane(pos, LANES - 1))
    return least(reached), least(lesser(bound, reached))


@inlined
def try_feature(
    lineup: Lineup, scratch: _Scratch, across: Taps, ceiling: float
) -> tuple[float, float]:
    low, high = value_range(lineup, scratch.strips, across)
    density = np.float32(len(scratch.histogram) // 2 / (high - low + 1e-9))
    for start in range(0, len(scratch.histogram), LANES):
        store(scratch.histogram, start, spread(np.int32(0)))
    next_look = 2.2 * ceiling  # a useless feature costs half of the weight
    for chunk in range(len(lineup.weight_so_far)):
        add_chunk(lineup, scratch, across, chunk * CHUNK, low, density)  # type: ignore[arg-type]
        weight = lineup.weight_so_far[chunk]
        if weight > next_look:
            _, bound = best_costs(scratch.histogram, lineup.squared)
            if bound > ceiling:
                return DROPPED, DROPPED  # type: ignore[return-value]
            next_look = weight * min(1.02 * ceiling / (bound + 1), 2)
    return best_costs(scratch.histogram, lineup.squared)


@kernel
def screen(
    lineup: Lineup,
    down: NDArray[np.void],
    across: NDArray[np.void],
    pairs: Integers,
    columns: int,
    bins: int,
    ceiling: Floats,
    costs: Floats,
) -> None:
    """Write each feature's `best_costs`, and lower the ceiling, which all threads share."""
    samples = len(lineup.scales)
    scratch = _Scratch(
        np.empty(columns * samples, np.float32),
        np.empty(CHUNK, np.int32),
        np.empty(2 * bins, np.int32),
    )
    for feature in range(len(pairs)):
        if feature == 0 or pairs[feature, 0] != pairs[feature - 1, 0]:
            fill_strips(lineup, placed(down[pairs[feature, 0]], columns * samples), scratch.strips)
        # Rounding took up to one unit of weight from each sample, and the cost is rounded too.
        lenient = ceiling[0] * 1.00001 + 2 * samples
        pattern = placed(across[pairs[feature, 1]], samples)
        reached, bound = try_feature(lineup, scratch, pattern, lenient)
        costs[feature, 0], costs[feature, 1] = reached, bound
        if reached < ceiling[0]:
            ceiling[0] = reached
