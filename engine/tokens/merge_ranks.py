"""From a pair of tokens to the number of its merge, with no search and no branch.

It is a perfect hash. A pair's hash picks a bucket, and each bucket has a factor, found by trial,
that sends its pairs to slots of their own.
"""

import secrets
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.tokens.numbering import place_in
from engine.tokens.shapes import Ids

Merges = NDArray[np.int32]  # each row: left, right, and the token that they make

_BITS = 23  # of any id or rank
NO_RANK = 1 << _BITS

_FREE = _END = -1
_SLOTS_A_BUCKET = 4
_LARGEST_BUCKET, _MOST_TRIALS = 32, 10_000


class Ranks(NamedTuple):
    pairs: NDArray[np.int64]  # of the merges, each as one number
    salt: int  # drawn at random, so that no file can crowd a bucket; no result depends on it
    factors: Ids  # one a bucket
    slots: Ids


def ranks_of(merges: Merges) -> Ranks:
    """Of a pair that comes twice, the later merge counts."""
    pairs = np.zeros(len(merges) + 1, np.int64)  # a free slot must lead to some row
    pairs[:-1] = merges[:, 0].astype(np.int64) << _BITS | merges[:, 1]
    buckets = len(merges) // 2 + 1
    while True:
        slots = np.full(_SLOTS_A_BUCKET * buckets, _FREE, np.int32)
        ranks = Ranks(pairs, secrets.randbits(63) | 1, np.ones(buckets, np.int32), slots)
        firsts, sizes = np.full(buckets, _END, np.int32), np.zeros(buckets, np.int32)
        if _place_pairs(ranks, firsts, np.empty(len(merges), np.int32), sizes):
            slots[slots == _FREE] = len(merges)
            return ranks


@inlined
def _slot_of(ranks: Ranks, pair: int) -> np.uint64:
    mixed = pair * ranks.salt
    factor = ranks.factors[place_in(mixed, len(ranks.factors))]
    return place_in(mixed * factor, len(ranks.slots))


@inlined
def rank_of(ranks: Ranks, left: int, right: int) -> int:
    """If they have no merge, it is at least the number of merges, and below twice NO_RANK."""
    pair = (left & 0xFFFFFFFF) << _BITS | right & 0xFFFFFFFF  # never negative, even of NO_TOKEN
    rank = ranks.slots[_slot_of(ranks, pair)]
    # Any difference carries into bit 62. Of a comparison, the compiler would make a branch.
    carried = (pair ^ ranks.pairs[np.uint32(rank)]) + (2**62 - 1)
    return int(rank | carried >> (62 - _BITS) & NO_RANK)


@kernel
def rank_neighbours(ranks: Ranks, row: Ids, found: Ids) -> None:
    for at in range(len(found)):
        found[at] = rank_of(ranks, row[at], row[at + 1])


@kernel
def _place_pairs(ranks: Ranks, firsts: Ids, nexts: Ids, sizes: Ids) -> bool:
    """Lists each bucket's merges, then places the largest buckets first. False if that fails."""
    for rank in range(len(nexts) - 1, -1, -1):
        bucket = place_in(ranks.pairs[rank] * ranks.salt, len(firsts))
        other = firsts[bucket]
        while other != _END and ranks.pairs[other] != ranks.pairs[rank]:
            other = nexts[other]
        if other == _END:
            nexts[rank], firsts[bucket] = firsts[bucket], rank
            sizes[bucket] += 1
            if sizes[bucket] > _LARGEST_BUCKET:
                return False
    for size in range(_LARGEST_BUCKET, 0, -1):
        for number in range(len(sizes)):
            if sizes[number] == size and not _place_bucket(ranks, number, firsts[number], nexts):
                return False
    return True


@inlined
def _place_bucket(ranks: Ranks, bucket: int, first: int, nexts: Ids) -> bool:
    for trial in range(_MOST_TRIALS):
        ranks.factors[bucket], rank = (2 * trial + 1) * 0x3779B97F & 0x7FFFFFFF, first
        while rank != _END and ranks.slots[_slot_of(ranks, ranks.pairs[rank])] == _FREE:
            ranks.slots[_slot_of(ranks, ranks.pairs[rank])] = rank
            rank = nexts[rank]
        if rank == _END:
            return True
        placed = first
        while placed != rank:
            ranks.slots[_slot_of(ranks, ranks.pairs[placed])] = _FREE
            placed = nexts[placed]
    return False
