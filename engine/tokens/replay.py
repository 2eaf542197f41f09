"""Fuses each word's earliest known merge, leftmost first, until none is left."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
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


def replay(
    tokens: Ids, starts: Offsets, merges: Merges, ranks: PairTable, progress: Progress
) -> None:
    def replay_words(bounds: tuple[int, int]) -> None:
        part = starts[bounds[0] : bounds[1] + 1]
        longest = max(_SHORT, int(np.diff(part).max(initial=0)))
        links, queue = np.empty((longest + 1, 2), np.int32), np.empty(3 * longest, np.int64)
        _replay_short_words(tokens, part, merges, ranks, links, queue)
        for number in np.flatnonzero(np.diff(part) > _SHORT):
            word, at, waiting = tokens[part[number] : part[number + 1]], 0, 0
            while at < len(word) or waiting:
                progress.check()
                at, waiting = _replay_long_word(word, merges, ranks, links, queue, at, waiting)

    cuts = np.searchsorted(starts, np.arange(0, len(tokens), _UNITS_A_PIECE)).tolist()
    run_pieces(replay_words, list(pairwise([*cuts, len(starts) - 1])), progress)


@inlined
def _entry(word: Ids, left: int, right: int, merges: Merges, ranks: PairTable) -> int:
    """The pair's rank and place in one number, which is least for the pair to fuse next."""
    if left < 0 or right == len(word):
        return _NO_MERGE
    rank = look_up(ranks, word[left], word[right])
    return rank << 32 | left if (rank >= 0) & (rank < len(merges)) else _NO_MERGE


@inlined
def _fuse(word: Ids, links: Ids, left: int, made: int) -> None:
    right = links[left, _AFTER]
    word[left], word[right] = made, NO_TOKEN
    links[left, _AFTER] = links[right, _AFTER]
    links[links[right, _AFTER], _BEFORE] = left


@inlined
def _least(entries: Queue, length: int) -> int:
    least = _NO_MERGE
    for at in range(length):
        least = min(least, entries[np.uint64(at)])
    return least


@kernel
def _replay_short_words(
    tokens: Ids, starts: Offsets, merges: Merges, ranks: PairTable, links: Ids, entries: Queue
) -> None:
    for number in range(len(starts) - 1):
        word = tokens[starts[number] : starts[number + 1]]
        if len(word) > _SHORT:
            continue
        for at in range(len(word)):
            links[at, _BEFORE], links[at, _AFTER] = at - 1, at + 1
            entries[at] = _entry(word, at, at + 1, merges, ranks)
        entry = _least(entries, len(word))
        while entry != _NO_MERGE:
            left = entry & 0xFFFFFFFF
            before, entries[links[left, _AFTER]] = links[left, _BEFORE], _NO_MERGE
            _fuse(word, links, left, merges[entry >> 32, 2])
            entries[left] = _entry(word, left, links[left, _AFTER], merges, ranks)
            if before >= 0:
                entries[before] = _entry(word, before, left, merges, ranks)
            entry = _least(entries, len(word))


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
