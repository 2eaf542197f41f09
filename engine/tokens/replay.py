"""Fuses each word's earliest known merge, leftmost first, until none is left."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, Lanes, lane, load, pick, spread, where
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tokens.merge_ranks import NO_RANK, Merges, Ranks, rank_of
from engine.tokens.model import NO_TOKEN
from engine.tokens.numbering import STRIDE
from engine.tokens.shapes import Ids, Offsets

Queue = NDArray[np.int64]

_SHORT = 128  # units; up to here, looking at every pair is faster than keeping a heap
_UNITS_A_PIECE = 25_000
_UNITS_A_BATCH = 1024
_MOVES_A_PIECE = 100_000
_BEFORE, _AFTER = range(2)  # the rows of `links`
_NO_MERGE = 1 << 62
_NO_ENTRY = NO_RANK * _SHORT
_PLACES = np.arange(_SHORT, dtype=np.int32)
_START, _END, _ENTRY = range(3)  # of a word in its batch, and the entry of its next merge


def replay(tokens: Ids, starts: Offsets, merges: Merges, ranks: Ranks, progress: Progress) -> None:
    def replay_words(bounds: tuple[int, int]) -> None:
        part, room = starts[bounds[0] : bounds[1] + 1], _UNITS_A_BATCH + STRIDE + 2
        links, batch = np.empty((2, room), np.int32), np.empty((room, 3), np.int32)
        row, entries = np.zeros((2, room), np.int32)
        if not _replay_short_words(tokens, part, merges, ranks, row, links, entries, batch):
            return
        for number in np.flatnonzero(np.diff(part) > _SHORT):
            word, at, waiting = tokens[part[number] : part[number + 1]], 0, 0
            links, queue = np.empty((2, len(word) + 1), np.int32), np.empty(3 * len(word), np.int64)
            while at < len(word) or waiting:
                progress.check()
                at, waiting = _replay_long_word(word, merges, ranks, links, queue, at, waiting)

    cuts = np.searchsorted(starts, np.arange(0, len(tokens), _UNITS_A_PIECE)).tolist()
    run_pieces(replay_words, list(pairwise([*cuts, len(starts) - 1])), progress)


@inlined
def _rank(row: Ids, left: int, right: int, ranks: Ranks) -> int:
    return rank_of(ranks, row[np.uint64(left)], row[np.uint64(right)])


@inlined
def _entry(word: Ids, left: int, right: int, merges: Merges, ranks: Ranks) -> int:
    """The pair's rank and place in one number, which is least for the pair to fuse next."""
    if left < 0 or right == len(word):
        return _NO_MERGE
    rank = _rank(word, left, right, ranks)
    return _NO_MERGE if rank >= len(merges) else rank << 32 | left


@inlined
def _fuse(word: Ids, links: Ids, left: int, made: int) -> None:
    here = np.uint64(left)
    right = np.uint64(links[_AFTER, here])
    word[here], word[right] = made, NO_TOKEN
    links[_AFTER, here] = links[_AFTER, right]
    links[_BEFORE, np.uint64(links[_AFTER, right])] = left


@inlined
def _entries_at(entries: Ids, start: int, length: int, at: int) -> Lanes:
    places = load(_PLACES, at, None)
    return where(places < length, load(entries, start + at, None) + places, _NO_ENTRY)


@inlined
def _least(entries: Ids, start: int, length: int) -> int:
    leading, at = spread(np.int32(_NO_ENTRY)), 0
    while True:
        for half in (at, at + LANES):
            others = _entries_at(entries, start, length, half)
            leading = where(others < leading, others, leading)
        at += STRIDE
        if at >= length:
            break
    for step in (4, 2, 1):
        others = pick(leading, (load(_PLACES, 0, None) + step) & (LANES - 1))
        leading = where(others < leading, others, leading)
    return int(lane(leading, 0))


@kernel
def _replay_short_words(
    tokens: Ids,
    starts: Offsets,
    merges: Merges,
    ranks: Ranks,
    row: Ids,
    links: Ids,
    entries: Ids,
    batch: Ids,
) -> bool:
    """Tells whether there were long words too.

    The words of a batch lie in one row, from its place 1 on. They take turns, so that none waits
    for its own look-up to come back. An entry is a pair's rank times _SHORT, to which `_least`
    adds its place in the word.
    """
    word, has_long = 0, False
    while word < len(starts) - 1:
        first, size = starts[word], 0
        while word < len(starts) - 1:
            start, end = starts[word] - first, starts[word + 1] - first
            if end - start > _SHORT or end > _UNITS_A_BATCH:
                break
            batch[size, _START], batch[size, _END] = start + 1, end + 1
            word, size = word + 1, size + 1
        if not size:
            word, has_long = word + 1, True
            continue
        own = tokens[first : starts[word]]
        _line_up(own, ranks, row, links, entries)
        for each in range(size):
            entries[batch[each, _END] - 1] = _NO_ENTRY
        while size:
            size = _choose_merges(batch, size, entries, len(merges))
            for each in range(size):
                _merge(batch[each], merges, ranks, row, links, entries)
        for at in range(len(own)):
            own[at] = row[at + 1]
    return has_long


@inlined
def _line_up(own: Ids, ranks: Ranks, row: Ids, links: Ids, entries: Ids) -> None:
    for at in range(len(own)):
        row[at + 1] = own[at]
    for at in range(len(own) + 1):
        links[_BEFORE, at], links[_AFTER, at] = at - 1, at + 1
    for at in range(len(own)):
        entries[at] = _rank(row, at, at + 1, ranks) * _SHORT


@inlined
def _choose_merges(batch: Ids, size: int, entries: Ids, known: int) -> int:
    """Moves the words that have a merge left to the front, and gives their number."""
    kept = 0
    for each in range(size):
        start, end, to = batch[each, _START], batch[each, _END], np.uint64(kept)
        entry = _least(entries, start, end - start)
        batch[to, _START], batch[to, _END], batch[to, _ENTRY] = start, end, entry
        kept += entry < known * _SHORT
    return kept


@inlined
def _merge(word: Ids, merges: Merges, ranks: Ranks, row: Ids, links: Ids, entries: Ids) -> None:
    entry = word[_ENTRY]
    left = word[_START] + (entry & _SHORT - 1)
    entries[np.uint64(links[_AFTER, np.uint64(left)])] = _NO_ENTRY
    _fuse(row, links, left, merges[np.uint64(entry) // np.uint64(_SHORT), 2])
    before, after = links[_BEFORE, np.uint64(left)], links[_AFTER, np.uint64(left)]
    # A pair across the word's edge is looked up too, since that costs less than a branch.
    on_left, on_right = _rank(row, before, left, ranks), _rank(row, left, after, ranks)
    entries[np.uint64(before)] = (on_left | NO_RANK * (left == word[_START])) * _SHORT
    entries[np.uint64(left)] = (on_right | NO_RANK * (after == word[_END])) * _SHORT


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
    word: Ids, merges: Merges, ranks: Ranks, links: Ids, queue: Queue, at: int, waiting: int
) -> tuple[int, int]:
    """Queues the pairs from `at` on, then fuses them. It pauses often, so that Cancel is heard."""
    for _ in range(_MOVES_A_PIECE):
        if at < len(word):
            links[_BEFORE, at], links[_AFTER, at] = at - 1, at + 1
            waiting = _push(queue, waiting, _entry(word, at, at + 1, merges, ranks))
            at += 1
        elif waiting:
            waiting -= 1
            entry = _pop(queue, waiting)
            left = entry & 0xFFFFFFFF
            if entry == _entry(word, left, links[_AFTER, left], merges, ranks):
                _fuse(word, links, left, merges[entry >> 32, 2])
                before, after = links[_BEFORE, left], links[_AFTER, left]
                waiting = _push(queue, waiting, _entry(word, before, left, merges, ranks))
                waiting = _push(queue, waiting, _entry(word, left, after, merges, ranks))
        else:
            break
    return at, waiting
