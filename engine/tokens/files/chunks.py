"""The words of a text's distinct chunks, and how they are put back in the order of the text."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import kernel
from engine.core.lanes import LANES, load, spread, store, where
from engine.tokens.numbering import Numbering, padded
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import Units, lengths_in_characters
from engine.tokens.words import Words


class ChunkWords(NamedTuple):
    units: Units  # of all words, end to end
    starts: Offsets  # of the words, and the end of the last
    firsts: Offsets  # chunk c has the words from firsts[c] to firsts[c + 1]


def words_of_text(chunks: Words, found: ChunkWords, length: int) -> Words:
    """Offsets are counted back from a chunk's end, because what is dropped is its leading space."""
    distinct = Numbering()
    words = padded(distinct.add_flat(found.units, found.starts))
    lengths = lengths_in_characters(distinct.units, distinct.starts)
    counts, to_end = np.zeros_like(lengths), np.zeros_like(words)
    _tally(found.firsts, chunks.counts, words, lengths, counts, to_end)
    total, bounds = int(counts.sum()), np.append(chunks.offsets, np.int32(length))
    order, offsets = np.empty((2, total + LANES), np.int32)
    _put_in_order(chunks.order, bounds, found.firsts, words, to_end, order, offsets)
    return Words(distinct.units, distinct.starts, counts, order[:total], offsets[:total])


@kernel
def _tally(
    firsts: Offsets,
    chunk_counts: NDArray[np.int64],
    words: Ids,
    lengths: Offsets,
    counts: NDArray[np.int64],
    to_end: Ids,
) -> None:
    """How often each word occurs, and how far each word of a chunk is from the chunk's end."""
    for chunk in range(len(chunk_counts)):
        distance = 0
        for at in range(firsts[chunk + 1] - 1, firsts[chunk] - 1, -1):
            distance += lengths[words[at]]
            to_end[at] = min(distance, 2**31 - 1)
            counts[words[at]] += chunk_counts[chunk]


@kernel
def _put_in_order(
    chunks: Ids, bounds: Ids, firsts: Offsets, words: Ids, to_end: Ids, order: Ids, offsets: Ids
) -> None:
    """Copies eight at a time. What goes past a chunk's end is overwritten by the next."""
    total = 0
    for place in range(len(chunks)):
        at, end = firsts[np.uint32(chunks[place])], firsts[np.uint32(chunks[place] + 1)]
        while True:
            starts = spread(bounds[place + 1]) - load(to_end, at, None)
            store(offsets, total, where(starts >= bounds[place], starts, bounds[place]))
            store(order, total, load(words, at, None))
            if end - at <= LANES:
                break
            at, total = at + LANES, total + LANES
        total += end - at
