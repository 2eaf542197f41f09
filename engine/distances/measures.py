"""Distances from every query to every point, as float64 (queries, points).

The kernels turn the points on their side, so that the innermost loop does the same thing to many
points and the processor takes several at once.
"""

import hashlib
import math
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.core.errors import StepglassError
from engine.core.kernels import inlined, kernel
from engine.core.messages import msg

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Bits = NDArray[np.uint16]

_TILE = 256  # points that are worked on side by side
_BLOCK = 16  # letters of a point that share one machine word
_MOST_MASKS = 1 << 22
_HIGHEST_MULTIPLIED = 16  # whole powers up to here are quicker multiplied out
_BITS_OF_ROOT_HALF = int(np.float64(0.5**0.5).view(np.int64))
_LOG_TERMS = tuple(2 / math.log(2) / n for n in range(17, 0, -2))
_EXP_TERMS = tuple(math.log(2) ** n / math.factorial(n) for n in range(12, -1, -1))
_WORD = re.compile(r"[^\s!-/:-@\[-`{-¿\u2000-\u206f\u3000-\u3003]+")  # \w would cut at an accent


class Packed(NamedTuple):
    """Row r is `items[starts[r] : starts[r + 1]]`."""

    items: Indices
    starts: Indices

    def rows(self, which: slice | ArrayLike) -> "Packed":
        chosen = which if isinstance(which, slice) else np.asarray(which)
        if isinstance(chosen, np.ndarray) and not chosen.size:
            chosen = slice(0)
        firsts = self.starts[:-1][chosen]
        sizes = self.starts[1:][chosen] - firsts
        starts = _starts_of(sizes)
        places = np.repeat(firsts - starts[:-1], sizes) + np.arange(starts[-1])
        return Packed(self.items[places], starts)


def _starts_of(sizes: ArrayLike) -> Indices:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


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
def _joined(total: float, size: float, p: int) -> float:
    if p == 0:
        return size if size > total else total
    return total + (size if p == 1 else size * size)


@inlined
def _take_columns(query: Floats, tile: Floats, p: int, totals: Floats) -> None:
    """Four at a time while they last, to fetch and store each total less often."""
    in_fours = len(tile) // 4 * 4
    for column in range(0, in_fours, 4):
        values = query[column], query[column + 1], query[column + 2], query[column + 3]
        others = tile[column], tile[column + 1], tile[column + 2], tile[column + 3]
        for at in range(len(totals)):
            total = _joined(totals[at], _gap(values[0], others[0][at]), p)
            total = _joined(total, _gap(values[1], others[1][at]), p)
            total = _joined(total, _gap(values[2], others[2][at]), p)
            totals[at] = _joined(total, _gap(values[3], others[3][at]), p)
    for column in range(in_fours, len(tile)):
        value, other = query[column], tile[column]
        for at in range(len(totals)):
            totals[at] = _joined(totals[at], _gap(value, other[at]), p)


@kernel
def _plain_sums(queries: Floats, points: Floats, p: float, sums: Floats) -> None:
    """Σ |difference|^p for p of 1 or 2, and otherwise the largest difference."""
    for first in range(0, len(points), _TILE):
        tile = points[first : first + _TILE].T.copy()
        for query in range(len(queries)):
            totals = sums[query, first : first + _TILE]
            totals[:] = 0
            if p == 1:  # a constant p gives each call a loop of its own, with no test in it
                _take_columns(queries[query], tile, 1, totals)
            elif p == 2:
                _take_columns(queries[query], tile, 2, totals)
            else:
                _take_columns(queries[query], tile, 0, totals)


@kernel
def _scaled_sums(queries: Floats, points: Floats, p: float, largest: Floats, sums: Floats) -> None:
    """Σ (|difference| / largest)^p, which cannot overflow however large p is."""
    shares, powers = np.empty(_TILE), np.empty(_TILE)
    for first in range(0, len(points), _TILE):
        tile = points[first : first + _TILE].T.copy()
        for query in range(len(queries)):
            totals, tops = sums[query, first : first + _TILE], largest[query, first : first + _TILE]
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
    _plain_sums(first, second, float(p), plain)
    if p not in (1, 2, math.inf):
        sums = np.empty_like(plain)
        _scaled_sums(first, second, float(p), plain, sums)
    known = [~np.isnan(each) for each in (first, second)]
    shared = None
    with np.errstate(all="ignore"):
        if not all(each.all() for each in known):
            shared = known[0].astype(np.float32) @ known[1].T.astype(np.float32)
            if p != math.inf:
                sums *= np.divide(first.shape[1], shared, dtype=np.float64)
        if p not in (1, math.inf):
            sums **= 1 / p
        if sums is not plain:
            sums *= plain
    if shared is not None:
        sums[shared == 0] = np.inf
    return sums


def _directions(rows: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Each row at length 1, and whether it is all zeros."""
    rows = np.nan_to_num(rows)
    largest = np.abs(rows).max(axis=1, initial=0, keepdims=True)
    zero = largest == 0
    rows /= largest + zero  # or the squares could overflow
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + zero), zero[:, 0]


def cosine(queries: ArrayLike, points: ArrayLike, as_angle: bool = False) -> Floats:
    """1 − similarity, or the angle in radians. Gaps count as 0.

    A zero vector has similarity 0 with everything but another zero vector, which is at distance 0.
    """
    (first, first_zero), (second, second_zero) = map(
        _directions, _matching(queries, points, np.float64)
    )
    # 1 − cos is half the squared chord. Unlike a dot product, that is exactly 0 between copies.
    found = np.empty((len(first), len(second)))
    _plain_sums(first, second, 2.0, found)
    found[first_zero] = 2 * ~second_zero
    found[:, second_zero] = 2 * ~first_zero[:, None]
    np.minimum(found, 4, out=found)
    if as_angle:
        np.sqrt(found, out=found)
    found *= 0.5
    if as_angle:
        np.arcsin(found, out=found)
        found *= 2
    return found


# Categories.


@kernel
def _differing_shares(
    queries: NDArray[np.int32], points: NDArray[np.int32], shares: Floats
) -> None:
    counts = np.empty(_TILE, np.int32)
    for first in range(0, len(points), _TILE):
        tile = points[first : first + _TILE].T.copy()
        for query in range(len(queries)):
            counts[:] = 0
            for column in range(len(tile)):
                code, others = queries[query, column], tile[column]
                for at in range(len(others)):
                    counts[at] += (others[at] != code) | (code < 0)
            own = shares[query, first : first + _TILE]
            for at in range(len(own)):
                own[at] = counts[at] / max(len(tile), 1)


def hamming(queries: ArrayLike, points: ArrayLike) -> Floats:
    """The share of columns whose codes differ. −1 is a gap, and differs even from a gap."""
    first, second = _matching(queries, points, np.int32)
    shares = np.empty((len(first), len(second)))
    _differing_shares(first, second, shares)
    return shares


# Sets of words.


def words_in(text: str) -> list[str]:
    """Case-folded, each once, in order of appearance. Spaces and punctuation part them."""
    return list(dict.fromkeys(_WORD.findall(text.casefold())))


@lru_cache(maxsize=1 << 16)
def _number_for(word: str) -> int:
    digest = hashlib.blake2b(word.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def pack_words(texts: Iterable[str | None]) -> Packed:
    """Words become 64-bit hashes, so separate packs agree. None is an empty text."""
    sets = [words_in(text or "") for text in texts]
    items = np.array([_number_for(word) for words in sets for word in words], np.int64)
    return Packed(items, _starts_of([len(words) for words in sets]))


@kernel
def _unshared(
    lows: Indices, highs: Indices, starts: Indices, owners: Indices, sizes: Floats, found: Floats
) -> None:
    """The points that hold the queries' word w are `owners[lows[w] : highs[w]]`."""
    for query in range(len(found)):
        shared, size = found[query], starts[query + 1] - starts[query]
        shared[:] = 0
        for word in range(starts[query], starts[query + 1]):
            for at in range(lows[word], highs[word]):
                shared[owners[at]] += 1
        for point in range(len(shared)):
            either = size + sizes[point] - shared[point]
            shared[point] = (either - shared[point]) / max(either, 1.0)


def jaccard(queries: Packed, points: Packed) -> Floats:
    """1 − words in both / words in either. Two empty sets are at 0."""
    sizes, order = np.diff(points.starts), np.argsort(points.items)
    words, owners = points.items[order], np.repeat(np.arange(len(sizes)), sizes)[order]
    lows, highs = words.searchsorted(queries.items), words.searchsorted(queries.items, "right")
    found = np.empty((len(queries.starts) - 1, len(sizes)))
    _unshared(lows, highs, queries.starts, owners, sizes.astype(np.float64), found)
    return found


# Strings.


def pack_letters(texts: Iterable[str | None]) -> Packed:
    """A letter is a Unicode code point, and case counts. None is an empty text."""
    whole = [text or "" for text in texts]
    letters = np.frombuffer("".join(whole).encode("utf-32-le", "surrogatepass"), "<u4")
    return Packed(letters.astype(np.int64), _starts_of([len(text) for text in whole]))


@inlined
def _next_column(match: Any, rises: Any, falls: Any, carry: Any) -> tuple[Any, Any, Any]:
    """Myers's step from one column of the edit table to the next, for a block of its rows.

    Cells that touch differ by at most 1, so a column is two sets of bits: the rows where it
    `rises` by 1 from the row above, and those where it `falls`. The two bits of `carry` say
    whether the row above the block rose or fell from the last column to this one.
    """
    one, top = np.uint16(1), np.uint16(_BLOCK - 1)
    rose, fell = np.uint16(carry & one), np.uint16(carry >> one)
    free = np.uint16(match | fell)
    as_diagonal = np.uint16((((free & rises) + rises) ^ rises) | free | falls)
    grows, shrinks = np.uint16(falls | ~(as_diagonal | rises)), np.uint16(rises & as_diagonal)
    carry = np.uint16((grows >> top) | (shrinks >> top << one))
    grows, shrinks = np.uint16(grows << one | rose), np.uint16(shrinks << one | fell)
    return np.uint16(shrinks | ~(as_diagonal | grows)), np.uint16(grows & as_diagonal), carry


@inlined
def _ones(bits: Any) -> Any:
    bits = np.uint16(bits - (bits >> np.uint16(1) & np.uint16(0x5555)))
    bits = np.uint16((bits & np.uint16(0x3333)) + (bits >> np.uint16(2) & np.uint16(0x3333)))
    bits = np.uint16(bits + (bits >> np.uint16(4)) & np.uint16(0x0F0F))
    return np.uint16(np.uint16(bits * np.uint16(0x0101)) >> np.uint16(8))


@kernel
def _count_edits(
    queries: Packed, points: Packed, batch: Indices, letters: int, blocks: int, found: Floats
) -> None:
    """Each point of the batch has an edit table: its letters down, and the query's across."""
    count = len(batch)
    matches = np.zeros((letters, blocks, count), np.uint16)
    used = np.zeros((blocks, count), np.uint16)
    for at in range(count):
        own = points.items[points.starts[batch[at]] : points.starts[batch[at] + 1]]
        for place in range(len(own)):
            matches[own[place], place // _BLOCK, at] |= 1 << place % _BLOCK
            used[place // _BLOCK, at] |= 1 << place % _BLOCK
    rises, falls = np.empty_like(used), np.empty_like(used)
    carries, edits = np.empty(count, np.uint16), np.empty(count, np.int32)
    for query in range(len(found)):
        rises[:], falls[:] = 0xFFFF, 0
        for place in range(queries.starts[query], queries.starts[query + 1]):
            _take_letter(matches[queries.items[place]], rises, falls, carries)
        # The last column starts at the query's length; its rises and falls lead to the corner.
        edits[:] = queries.starts[query + 1] - queries.starts[query]
        for block in range(blocks):
            for at in range(count):
                edits[at] += np.int32(_ones(rises[block, at] & used[block, at]))
                edits[at] -= np.int32(_ones(falls[block, at] & used[block, at]))
        for at in range(count):
            found[query, np.uint64(batch[at])] = edits[at]


@inlined
def _take_letter(matches: Bits, rises: Bits, falls: Bits, carries: Bits) -> None:
    top_row = np.uint16(1)  # counts 0, 1, 2…, so it always rises
    if len(matches) == 1:
        for at in range(len(carries)):
            rises[0, at], falls[0, at], _ = _next_column(
                matches[0, at], rises[0, at], falls[0, at], top_row
            )
        return
    for at in range(len(carries)):
        carries[at] = top_row
    for block in range(len(matches)):
        for at in range(len(carries)):
            rises[block, at], falls[block, at], carries[at] = _next_column(
                matches[block, at], rises[block, at], falls[block, at], carries[at]
            )


def _batches(points: Packed, letters: int) -> Iterator[tuple[Indices, int]]:
    """Points that need equally many blocks, so that a long one does not slow the short."""
    needs = -(-np.diff(points.starts) // _BLOCK)
    for blocks in np.unique(needs).tolist():
        alike = np.flatnonzero(needs == blocks)
        size = min(2 * _TILE, 1 + _MOST_MASKS // (letters * blocks + 1))
        for first in range(0, len(alike), size):
            yield alike[first : first + size], blocks


def levenshtein(queries: Packed, points: Packed) -> Floats:
    """The fewest insertions, deletions and replacements of one letter."""
    shape = len(queries.starts) - 1, len(points.starts) - 1
    if shape[1] < min(shape[0], _TILE):  # too few to work on side by side
        return np.ascontiguousarray(levenshtein(points, queries).T)
    # The queries' letters are numbered from 1. All others are 0, and match nothing.
    numbers = np.zeros(max(each.items.max(initial=0) for each in (queries, points)) + 1, np.int64)
    numbers[queries.items] = 1
    letters = int(numbers.sum()) + 1
    numbers *= numbers.cumsum()
    queries, points = (Packed(numbers[each.items], each.starts) for each in (queries, points))
    found = np.empty(shape)
    for batch, blocks in _batches(points, letters):
        _count_edits(queries, points, batch, letters, blocks, found)
    return found


@cache
def prepare_measures() -> None:
    """Runs each kernel once, so that it is compiled or loaded."""
    minkowski([[0]], [[1]], 3)
    hamming([[0]], [[1]])
    jaccard(pack_words("a"), pack_words("b"))
    levenshtein(pack_letters("a"), pack_letters("b"))
