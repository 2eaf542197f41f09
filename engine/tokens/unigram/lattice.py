"""Every way to split a text into tokens, the best of them, and what each token is worth."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.tokens.model import NO_TOKEN
from engine.tokens.shapes import Ids, Offsets

Floats = NDArray[np.float64]

# Multiples of this add up exactly, so no sum depends on the order of the text or of the threads.
GRAIN = 2.0**-24


class Lattice(NamedTuple):
    """The tokens that start at a place are the longest one there and its known prefixes."""

    longest: Ids  # for each place
    shorter: Ids  # for each token, its longest known prefix, or NO_TOKEN
    lengths: Ids
    log_probabilities: Floats


class Ways(NamedTuple):
    """For each place of a word, the best way to it from the word's start."""

    scores: Floats
    last_tokens: Ids


def room_for_ways(length: int) -> Ways:
    return Ways(np.empty(length + 1), np.empty(length + 1, np.int32))


@inlined
def find_ways(lattice: Lattice, start: int, end: int, without: int, ways: Ways) -> float:
    """Viterbi's algorithm. Of two equally good ways, the one with the longer last token stays."""
    scores, last_tokens = ways
    scores[0] = 0.0
    for place in range(end - start):
        scores[place + 1] = -np.inf
    for place in range(end - start):
        token, so_far = lattice.longest[np.uint64(start + place)], scores[place]
        while token != NO_TOKEN:
            own = np.uint32(token)  # an unsigned index spares the test for a negative one
            reached = np.uint64(place + lattice.lengths[own])
            score = so_far + lattice.log_probabilities[own]
            if token != without:
                # The processor could not guess which is better, so a worse way is written aside.
                last_tokens[reached * np.uint64(score > scores[reached])] = token
                scores[reached] = max(scores[reached], score)
            token = lattice.shorter[own]
    return float(scores[end - start])


@kernel
def best_splits(lattice: Lattice, starts: Offsets, ways: Ways, tokens: Ids) -> None:
    """Marks the first place of each token of each word's best split."""
    for word in range(len(starts) - 1):
        start, end = starts[word], starts[word + 1]
        find_ways(lattice, start, end, NO_TOKEN, ways)
        while end > start:
            token = ways.last_tokens[end - start]
            end -= lattice.lengths[token]
            tokens[end] = token


@kernel
def longest_splits(lattice: Lattice, tokens: Ids) -> None:
    """As `best_splits`, but takes the longest token each time. None runs past its word's end."""
    place = 0
    while place < len(tokens):
        tokens[place] = lattice.longest[place]
        place += lattice.lengths[tokens[place]]


@inlined
def _stretch_end(lattice: Lattice, start: int) -> int:
    """The next place that no token crosses. Splits on its two sides do not affect each other."""
    place, end = start, start + 1
    while place < end:
        end = max(end, place + lattice.lengths[lattice.longest[place]])
        place += 1
    return end


@kernel
def add_losses(
    lattice: Lattice,
    weights: Ids,
    start: int,
    stop: int,
    ways: Ways,
    detours: Ways,
    losses: Floats,
    uses: Floats,
) -> None:
    """Only a token of the best split can be missed, so only those are tried without."""
    while start < stop:
        end = _stretch_end(lattice, start)
        place, whole = end - start, lattice.longest[start]
        if lattice.lengths[whole] < place:
            whole = NO_TOKEN
        best = find_ways(lattice, start, end, whole, ways)
        # One search tells whether a token for all the stretch is best, and what it gains.
        if whole != NO_TOKEN and lattice.log_probabilities[whole] >= best:
            uses[whole] += weights[start]
            losses[whole] += weights[start] * (lattice.log_probabilities[whole] - best)
            start = end
            continue
        while place > 0:
            token = ways.last_tokens[place]
            place -= lattice.lengths[token]
            uses[token] += weights[start]
            if lattice.lengths[token] > 1 and not _is_on_way(lattice, ways, place, token):
                second_best = find_ways(lattice, start, end, token, detours)
                losses[token] += weights[start] * (best - second_best)
        start = end


@inlined
def _is_on_way(lattice: Lattice, ways: Ways, place: int, token: int) -> bool:
    while place > 0 and ways.last_tokens[place] != token:
        place -= lattice.lengths[ways.last_tokens[place]]
    return place > 0


@kernel
def add_expected_counts(
    lattice: Lattice,
    probabilities: Floats,
    weights: Ids,
    start: int,
    stop: int,
    before: Floats,
    after: Floats,
    counts: Floats,
) -> None:
    """Forward and backward: a token counts by the share of the word's probability that uses it."""
    while start < stop:
        length = _stretch_end(lattice, start) - start
        after[length] = 1.0
        for place in range(length - 1, -1, -1):
            after[place] = before[place + 1] = 0.0
            token = lattice.longest[start + place]
            while token != NO_TOKEN:
                after[place] += probabilities[token] * after[place + lattice.lengths[token]]
                token = lattice.shorter[token]
        before[0] = weights[start] / after[0]
        for place in range(length):
            token = lattice.longest[start + place]
            while token != NO_TOKEN:
                reached = place + lattice.lengths[token]
                through = before[place] * probabilities[token]
                before[reached] += through
                counts[token] += math.floor(through * after[reached] / GRAIN + 0.5) * GRAIN
                token = lattice.shorter[token]
        start += length
