"""The distinct words of a text, laid out for training."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.core.threads import thread_count
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import Units
from engine.tokens.words import Words

LONGEST_PART = 64  # the work of finding losses grows with the square of this
_PLACES_IN_A_PIECE = 20_000


@dataclass(frozen=True, eq=False)
class Corpus:
    """Words end to end, with one entry for each character. A long word is cut into parts."""

    letters: Units
    weights: Ids  # how often the character's word occurs
    room: NDArray[np.uint8]  # characters from here to the end of the part
    starts: Offsets  # of the parts, and the end of the last


def lay_out(words: Words) -> Corpus:
    letters, word_starts = words.units, words.starts
    lengths = np.diff(word_starts)
    cuts = [
        np.arange(word_starts[word] + LONGEST_PART, word_starts[word + 1], LONGEST_PART)
        for word in np.flatnonzero(lengths > LONGEST_PART)
    ]
    starts = np.sort(np.concatenate([word_starts, *cuts]), kind="stable")
    changes = np.full(len(letters), -1, np.int8)
    changes[starts[:-1]] += np.diff(starts).astype(np.int8)
    room = np.cumsum(changes, dtype=np.int8).view(np.uint8) + np.uint8(1)
    return Corpus(letters, np.repeat(words.counts.astype(np.int32), lengths), room, starts)


def in_pieces(starts: Offsets) -> list[slice]:
    """Runs of items that a kernel gets through promptly, given where each starts and all end.

    Each thread gets as much, unless that is under a quarter of a piece.
    """
    first, places, threads = int(starts[0]), int(starts[-1] - starts[0]), thread_count()
    turns = math.ceil(places / (threads * _PLACES_IN_A_PIECE))
    pieces = min(threads * turns, math.ceil(4 * places / _PLACES_IN_A_PIECE))
    firsts = starts.searchsorted([first + piece * places // pieces for piece in range(pieces)])
    bounds = sorted({*firsts.tolist(), len(starts) - 1})
    return [slice(first, last) for first, last in pairwise(bounds)]
