"""Fuses each word's earliest known merge, leftmost first, until none is left."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, lane, load, spread, store, where
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tokens.model import NO_TOKEN
from engine.tokens.pair_table import PairTable, look_up
from engine.tokens.shapes import Ids, Offsets

Merges = NDArray[np.int32]  # each row: left, right, and the token that they make
Queue = NDArray[np.int64]

_SHORT = 128  # units; up to here, looking at every pair is faster than keeping a heap
_UNITS_A_PIECE = 50_000
_MOVES_A_PIECE = 100_000
_BEFORE, _AFTER = range(2)  # the columns of `links`
_NO_MERGE = 1 << 62
_NO_RANK = 2**31 // _SHORT - 1
_NO_ENTRY = _NO_RANK * _SHORT
_WORDS_A_BATCH = 64
# A word among the tokens, where its links and entries start, and the entry of its next merge.
_UNFINISHED = np.dtype([(name, np.int64) for name in ("start", "length", "room", "entry")])


def replay(
    tokens: Ids, starts: Offsets, merges: Merges, ranks: PairTable, progress: Progress
) -> None:
    def replay_words(bounds: tuple[int, int]) -> None:
        part = starts[bounds[0] : bounds[1] + 1]
        room = _WORDS_A_BATCH * (_SHORT + LANES)
        links, entries = np.empty((room, 2), np.int32), np.empty(room, np.int32)
        _replay_short_words(
            tokens, part, merges, ranks, links, entries, np.empty(_WORDS_A_BATCH, _UNFINISHED)
        )
        for number in np.flatnonzero(np.diff(part) > _SHORT):
            word, at, waiting = tokens[part[number] : part[number + 1]], 0, 0
            links, queue = np.empty((len(word) + 1, 2), np.int32), np.empty(3 * len(word), np.int64)
            while at < len(word) or waiting:
                progress.check()
                at, waiting = _replay_long_word(word, merges, ranks, links, queue, at, waiting)

    cuts = np.searchsorted(starts, np.arange(0, len(tokens), _UNITS_A_PIECE)).tolist()
    run_pieces(replay_words, list(pairwise([*cuts, len(starts) - 1])), progress)


@inlined
def _rank(word: Ids, left: int, right: int, merges: Merges, ranks: PairTable) -> int:
    if (left < 0) | (right == len(word)):
        return _NO_RANK
    rank = look_up(ranks, word[np.uint64(left)], word[np.uint64(right)])
    return rank if np.uint64(rank) < np.uint64(len(merges)) else _NO_RANK


@inlined
def _entry(word: Ids, left: int, right: int, merges: Merges, ranks: PairTable) -> int:
    """The pair's rank and place in one number, which is least for the pair to fuse next."""
    rank = _rank(word, left, right, merges, ranks)
    return _NO_MERGE if rank == _NO_RANK else rank << 32 | left


@inlined
def _fuse(word: Ids, links: Ids, left: int, made: int) -> None:
    here = np.uint64(left)
    right = np.uint64(links[here, _AFTER])
    word[here], word[right] = made, NO_TOKEN
    links[here, _AFTER] = links[right, _AFTER]
    links[np.uint64(links[right, _AFTER]), _BEFORE] = left


@inlined
def _least(entries: Ids, length: int) -> int:
    leading = load(entries, 0, None)
    for at in range(LANES, length, LANES):
        others = load(entries, at, None)
        leading = where(others < leading, others, leading)
    least = lane(leading, 0)
    for each in range(1, LANES):
        least = min(least, lane(leading, each))
    return int(least)


@kernel
def _replay_short_words(
    tokens: Ids,
    starts: Offsets,
    merges: Merges,
    ranks: PairTable,
    links: Ids,
    entries: Ids,
    batch: NDArray[Any],
) -> None:
    """The words of a batch take turns, so that none waits for its own look-up to come back.

    An entry is a pair's rank times _SHORT plus its place, so that eight fit in the lanes.
    """
    for first in range(0, len(starts) - 1, len(batch)):
        size = room = 0
        for number in range(first, min(first + len(batch), len(starts) - 1)):
            start, length = starts[number], starts[number + 1] - starts[number]
            if 1 < length <= _SHORT:
                batch[size].start, batch[size].length, batch[size].room = start, length, room
                word = tokens[start : start + length]
                _line_up(word, merges, ranks, links[room:], entries[room:])
                size, room = size + 1, room + length + LANES
        while size:
            size = _choose_merges(batch[:size], entries)
            for each in batch[:size]:
                word = tokens[each.start : each.start + each.length]
                _merge(word, each.entry, merges, ranks, links[each.room :], entries[each.room :])


@inlined
def _line_up(word: Ids, merges: Merges, ranks: PairTable, links: Ids, entries: Ids) -> None:
    for at in range(len(word)):
        links[np.uint64(at), _BEFORE], links[np.uint64(at), _AFTER] = at - 1, at + 1
        entries[np.uint64(at)] = _rank(word, at, at + 1, merges, ranks) * _SHORT + at
    store(entries, len(word), spread(np.int32(_NO_ENTRY)))


@inlined
def _choose_merges(batch: NDArray[Any], entries: Ids) -> int:
    """Moves the words that have a merge left to the front, and gives their number."""
    size = 0
    for each in batch:
        kept, entry = batch[np.uint64(size)], _least(entries[each.room :], each.length)
        kept.start, kept.length, kept.room, kept.entry = each.start, each.length, each.room, entry
        size += entry < _NO_ENTRY
    return size


@inlined
def _merge(
    word: Ids, entry: int, merges: Merges, ranks: PairTable, links: Ids, entries: Ids
) -> None:
    left = entry & (_SHORT - 1)
    entries[np.uint64(links[left, _AFTER])] = _NO_ENTRY
    _fuse(word, links, left, merges[np.uint64(entry) // np.uint64(_SHORT), 2])
    before, after = links[left, _BEFORE], links[left, _AFTER]
    entries[left] = _rank(word, left, after, merges, ranks) * _SHORT + left
    if before >= 0:
        entries[before] = _rank(word, before, left, merges, ranks) * _SHORT + before


@inlined
def _push(queue: Queue, size: int, value: int) -> int:
    """Adds an entry, if it is a merge, to a heap of `size` entries. Gives the new size."""
    if value == _NO_MERGE:
        return size
    at = size
    while at > 0 and queue[(at - 1) >> 1] > value:
        queue[at] = queue[(at - 1) >> 1]
        at = (at - 1) >> 1
    queue[at] = value
    return size + 1


@inlined
def _pop(queue: Queue, size: int) -> int:
    """Takes the least from a heap that then has `size` values."""
    least, last, at = queue[0], queue[size], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += queue[child + 1] < queue[child]
        if last <= queue[child]:
            break
        queue[at], at = queue[child], child
    queue[at] = last
    return int(least)


@kernel
def _replay_long_word(
    word: Ids, merges: Merges, ranks: PairTable, links: Ids, queue: Queue, at: int, waiting: int
) -> tuple[int, int]:
    """Queues the pairs from `at` on, then fuses them. It pauses often, so that Cancel is heard."""
    for _ in range(_MOVES_A_PIECE):
        if at < len(word):
            links[at, _BEFORE], links[at, _AFTER] = at - 1, at + 1
            waiting = _push(queue, waiting, _entry(word, at, at + 1, merges, ranks))
            at += 1
        elif waiting:
            waiting -= 1
            entry = _pop(queue, waiting)
            left = entry & 0xFFFFFFFF
            if entry == _entry(word, left, links[left, _AFTER], merges, ranks):
                _fuse(word, links, left, merges[entry >> 32, 2])
                before, after = links[left, _BEFORE], links[left, _AFTER]
                waiting = _push(queue, waiting, _entry(word, before, left, merges, ranks))
                waiting = _push(queue, waiting, _entry(word, left, after, merges, ranks))
        else:
            break
    return at, waiting
