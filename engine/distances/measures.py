"""Distances between rows of numbers or of categories, as float64 (queries, points).

The kernels turn the points on their side, so that the innermost loop does the same thing to many
points and the processor takes several at once.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.core.errors import StepglassError
from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, LINE, Lanes, load, multiply_add, spread, sqrt, store, where
from engine.core.messages import msg

Floats = NDArray[np.float64]

TILE = 256  # points that are worked on side by side
_ABREAST = 4 * LANES  # points whose sums stay in the processor's registers
# What a table holds. Half the squared chord is 1 − cos, but exactly 0 between copies.
_LARGEST_GAP, _SIZES, _SQUARES, _CHORD = range(4)
_LARGEST = float(np.finfo(np.float64).max)
_HIGHEST_MULTIPLIED = 16  # whole powers up to here are quicker multiplied out
_BITS_OF_ROOT_HALF = int(np.float64(0.5**0.5).view(np.int64))
_LOG_TERMS = tuple(2 / math.log(2) / n for n in range(17, 0, -2))
_EXP_TERMS = tuple(math.log(2) ** n / math.factorial(n) for n in range(12, -1, -1))


def _matching(queries: ArrayLike, points: ArrayLike, kind: type) -> tuple[Any, Any]:
    """Kernels do not check their bounds."""
    first, second = (np.require(each, kind, ["C", "W"]) for each in (queries, points))
    if first.ndim != 2 or second.ndim != 2 or first.shape[1] != second.shape[1]:
        raise StepglassError(msg("Queries and points must be tables with the same columns."))
    return first, second


# Numbers.


@inlined
def _gap(first: float, second: float) -> float:
    size = abs(first - second)
    return size if size > 0 else 0.0  # NaN fails the test


@inlined
def _joined(totals: Lanes, tile: Floats, at: int, value: float, kind: int) -> Lanes:
    gaps, zeros = load(tile, at, None) - value, spread(0.0)
    if kind == _CHORD:
        return multiply_add(gaps, gaps, totals)
    sizes = gaps * gaps if kind == _SQUARES else where(zeros - gaps < gaps, gaps, zeros - gaps)
    if kind == _LARGEST_GAP:
        return where(totals < sizes, sizes, totals)
    return totals + where(zeros < sizes, sizes, zeros)  # NaN fails the test


@inlined
def _finished(totals: Lanes, kind: int, rooted: bool) -> Lanes:
    if kind == _CHORD:
        return where(totals < 4.0, totals * 0.5, 2.0)
    return sqrt(totals) if rooted else totals


@inlined
def _fill_row(query: Floats, tile: Floats, kind: int, rooted: bool, row: Floats) -> None:
    for first in range(0, len(row), _ABREAST):
        a = b = c = d = spread(0.0)
        for column in range(len(query)):
            at, value = first * len(query) + column * _ABREAST, query[column]
            a, b = _joined(a, tile, at, value, kind), _joined(b, tile, at + LANES, value, kind)
            c = _joined(c, tile, at + 2 * LANES, value, kind)
            d = _joined(d, tile, at + 3 * LANES, value, kind)
        store(row, first, _finished(a, kind, rooted))
        store(row, first + LANES, _finished(b, kind, rooted))
        store(row, first + 2 * LANES, _finished(c, kind, rooted))
        store(row, first + 3 * LANES, _finished(d, kind, rooted))


@kernel
def _plain_table(queries: Floats, points: Floats, kind: int, rooted: bool, table: Floats) -> None:
    columns = points.shape[1]
    room, spare = np.zeros(columns * TILE + LANES), np.empty(TILE)
    tile = room[-np.int64(room.ctypes.data) % LINE // 8 :]  # lanes that span two lines load slowly
    for first in range(0, len(points), TILE):
        count = min(TILE, len(points) - first)
        for at in range(count):
            start = at // _ABREAST * columns * _ABREAST + at % _ABREAST
            for column in range(columns):
                tile[np.uint64(start + column * _ABREAST)] = points[first + at, column]
        for query in range(len(queries)):
            own = table[query, first : first + count]
            row = own if count == TILE else spare[: count + -count % _ABREAST]
            if kind == _SIZES:  # a constant gives each call a loop of its own, with no test in it
                _fill_row(queries[query], tile, _SIZES, False, row)
            elif kind == _SQUARES:
                _fill_row(queries[query], tile, _SQUARES, rooted, row)
            elif kind == _CHORD:
                _fill_row(queries[query], tile, _CHORD, False, row)
            else:
                _fill_row(queries[query], tile, _LARGEST_GAP, False, row)
            for at in range(count if count < TILE else 0):
                own[at] = row[at]


@kernel
def _scaled_sums(queries: Floats, points: Floats, p: float, largest: Floats, sums: Floats) -> None:
    """Σ (|difference| / largest)^p, which cannot overflow however large p is."""
    shares, powers = np.empty(TILE), np.empty(TILE)
    for first in range(0, len(points), TILE):
        tile = points[first : first + TILE].T.copy()
        for query in range(len(queries)):
            totals, tops = sums[query, first : first + TILE], largest[query, first : first + TILE]
            totals[:] = 0
            for column in range(len(tile)):
                value, others = queries[query, column], tile[column]
                for at in range(len(others)):
                    size = _gap(value, others[at])
                    shares[at] = size / tops[at] if size < tops[at] else np.float64(size > 0)
                _raise(shares, p, powers, len(others))
                for at in range(len(others)):
                    totals[at] += powers[at]


@inlined
def _raise(shares: Floats, p: float, powers: Floats, count: int) -> None:
    if p <= _HIGHEST_MULTIPLIED and p % 0.5 == 0:
        for at in range(count):
            powers[at] = 1.0
        if p % 1:
            for at in range(count):
                powers[at] = math.sqrt(shares[at])
        for _ in range(int(p)):
            for at in range(count):
                powers[at] *= shares[at]
    else:
        for at in range(count):
            powers[at] = p * _log2(shares[at])
        for at in range(count):
            powers[at] = _exp2(powers[at]) * (shares[at] > 0)


# The C library's pow takes one number at a time. These series take several, and keep 14 digits.


@inlined
def _log2(share: float) -> float:
    bits = np.float64(share).view(np.int64)
    twos = (bits - _BITS_OF_ROOT_HALF) >> 52
    rest = np.int64(bits - (twos << 52)).view(np.float64)  # from √½ to √2
    ratio, total = (rest - 1) / (rest + 1), 0.0
    for term in _LOG_TERMS:
        total = total * (ratio * ratio) + term
    return float(np.int32(twos) + ratio * total)


@inlined
def _exp2(exponent: float) -> float:
    exponent = exponent if exponent > -1000 else -1000.0
    twos, total = np.rint(exponent), 0.0
    for term in _EXP_TERMS:
        total = total * (exponent - twos) + term
    return float(total * np.int64(np.int32(twos) + 1023 << 52).view(np.float64))


def minkowski(queries: ArrayLike, points: ArrayLike, p: float) -> Floats:
    """(Σ |difference|^p)^(1/p), or the largest difference if p is infinite.

    NaN is a gap. The sum runs over the columns known in both rows and is scaled by all / known.
    Rows that share no column are infinitely far apart.
    """
    if not p > 0:
        raise StepglassError(msg("The power p must be above 0, not {p:g}.", p=p))
    first, second = _matching(queries, points, np.float64)
    sums = plain = np.empty((len(first), len(second)))
    known = [~np.isnan(each) for each in (first, second)]
    has_gaps = not all(each.all() for each in known)
    is_rooted = p == 2 and not has_gaps
    kind = _SIZES if p == 1 else _SQUARES if p == 2 else _LARGEST_GAP
    _plain_table(first, second, kind, is_rooted, plain)
    if p not in (1, 2, math.inf):
        sums = np.empty_like(plain)
        _scaled_sums(first, second, float(p), plain, sums)
    shared = None
    with np.errstate(all="ignore"):
        if has_gaps:
            shared = known[0].astype(np.float32) @ known[1].T.astype(np.float32)
            if p != math.inf:
                sums *= np.divide(first.shape[1], shared, dtype=np.float64)
        if p not in (1, math.inf) and not is_rooted:
            sums **= 1 / p
        if sums is not plain:
            sums *= plain
    if shared is not None:
        sums[shared == 0] = np.inf
    return sums


@kernel
def _directions(rows: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Each row at length 1, and whether it is all zeros."""
    units, zero = np.empty(rows.shape), np.empty(len(rows), np.bool_)
    for row in range(len(rows)):
        zero[row] = not _to_length_one(rows[row], units[row])
    return units, zero


@inlined
def _to_length_one(row: Floats, unit: Floats) -> bool:
    largest = squares = 0.0
    for column in range(len(row)):
        unit[column] = 0.0 if np.isnan(row[column]) else min(max(row[column], -_LARGEST), _LARGEST)
        largest = max(largest, abs(unit[column]))
    if largest == 0:
        return False
    for column in range(len(row)):
        unit[column] /= largest  # or the squares could overflow
        squares += unit[column] ** 2
    for column in range(len(row)):
        unit[column] /= math.sqrt(squares)
    return True


def cosine(queries: ArrayLike, points: ArrayLike, as_angle: bool = False) -> Floats:
    """1 − similarity, or the angle in radians. Gaps count as 0.

    A zero vector has similarity 0 with everything but another zero vector, which is at distance 0.
    """
    (first, first_zero), (second, second_zero) = map(
        _directions, _matching(queries, points, np.float64)
    )
    found = np.empty((len(first), len(second)))
    _plain_table(first, second, _CHORD, False, found)
    found[first_zero] = ~second_zero
    found[:, second_zero] = ~first_zero[:, None]
    if as_angle:  # 1 − cos θ = 2 sin²(θ / 2)
        found *= 0.5
        np.arcsin(np.sqrt(found, out=found), out=found)
        found *= 2
    return found


# Categories.


@kernel
def _differing_shares(
    queries: NDArray[np.int32], points: NDArray[np.int32], shares: Floats
) -> None:
    counts = np.empty(TILE, np.int32)
    for first in range(0, len(points), TILE):
        tile = points[first : first + TILE].T.copy()
        for query in range(len(queries)):
            counts[:] = 0
            for column in range(len(tile)):
                code, others = queries[query, column], tile[column]
                for at in range(len(others)):
                    counts[at] += (others[at] != code) | (code < 0)
            own = shares[query, first : first + TILE]
            for at in range(len(own)):
                own[at] = counts[at] / max(len(tile), 1)


def hamming(queries: ArrayLike, points: ArrayLike) -> Floats:
    """The share of columns whose codes differ. −1 is a gap, and differs even from a gap."""
    first, second = _matching(queries, points, np.int32)
    shares = np.empty((len(first), len(second)))
    _differing_shares(first, second, shares)
    return shares
