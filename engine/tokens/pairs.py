"""The distinct words as chains of tokens, and where each adjacent pair occurs.

A pair is born when the newer of its tokens is made, and after that only loses occurrences. So its
places are listed once, side by side, and no table is needed to find a pair again.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.lanes import prefetch
from engine.core.progress import Progress
from engine.tokens.numbering import AHEAD
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.words import Words

Records = NDArray[Any]
NONE = -1

_SITES_A_PIECE = 1 << 18


def record_type(*names: str) -> np.dtype[Any]:
    return np.dtype([(name, np.int32) for name in names], align=True)


# One for each unit of the distinct words. `pair` starts here; `weight` is the word's count.
# `back` and `on` are the distances to the tokens beside it, or 0. Four sites fill a cache line.
_SITE = np.dtype(
    [*record_type("token", "pair", "weight").descr, ("back", "u2"), ("on", "u2")], True
)
# Its places are places[first:first + listed], some of them stale.
_PAIR = record_type("left", "right", "count", "first", "listed", "is_touched")
# `initial` is the token of its first unit. `partner` is the newest pair found with this token.
_TOKEN = record_type("count", "length", "initial", "partner")
# Pairs whose count is below the `bar` are not ranked, so their changes cost next to nothing.
_USED = record_type("pairs", "places", "touched", "bar")


class Corpus(NamedTuple):
    sites: Records
    pairs: Records
    tokens: Records
    places: Ids
    touched: Ids  # the pairs whose score may have changed since they were last ranked
    used: Records  # one record: how much of these arrays is filled, and the bar


def corpus_of(
    words: Words, ids: Ids, alphabet: int, size: int, progress: Progress
) -> tuple[Corpus, Ids, Offsets]:
    """With no pairs listed yet. Also gives the places sorted by token, and each token's first."""
    sites, tokens = np.empty(len(ids), _SITE), np.zeros(size, _TOKEN)
    tokens["length"], tokens["initial"], tokens["partner"] = 1, np.arange(size), NONE
    by_token, firsts = np.empty(len(ids), np.int32), np.zeros(alphabet + 2, np.int64)
    for first in range(0, len(ids), _SITES_A_PIECE):
        word = int(np.searchsorted(words.starts, first, "right")) - 1
        so_far = ids[: first + _SITES_A_PIECE]
        _chain(so_far, words.starts, words.counts, sites, tokens, first, word)
        progress.check()
    _sort_places(ids, firsts, by_token)
    # Each fusion ends a site and lists at most two places.
    places = np.empty(3 * len(ids), np.int32)
    pairs, touched = np.empty(0, _PAIR), np.empty(0, np.int32)
    return Corpus(sites, pairs, tokens, places, touched, np.zeros(1, _USED)), by_token, firsts


@kernel
def _chain(
    ids: Ids,
    starts: Offsets,
    counts: NDArray[np.int64],
    sites: Records,
    tokens: Records,
    first: int,
    word: int,
) -> None:
    for at in range(first, len(ids)):
        site, is_last = sites[at], at + 1 == starts[word + 1]
        site.token, site.pair, site.weight = ids[at], NONE, counts[word]
        site.back, site.on = at != starts[word], not is_last
        tokens[ids[at]].count += counts[word]
        word += is_last


@kernel
def _sort_places(ids: Ids, firsts: Offsets, by_token: Ids) -> None:
    for token in ids:
        firsts[token + 2] += 1
    for token in range(2, len(firsts)):
        firsts[token] += firsts[token - 1]
    for at in range(len(ids)):
        by_token[firsts[ids[at] + 1]] = at
        firsts[ids[at] + 1] += 1


@inlined
def touch(corpus: Corpus, pair: int) -> None:
    if corpus.pairs[pair].count >= corpus.used[0].bar and not corpus.pairs[pair].is_touched:
        corpus.pairs[pair].is_touched = 1
        corpus.touched[corpus.used[0].touched] = pair
        corpus.used[0].touched += 1


@inlined
def _fetch(sites: Records, places: Ids, number: int) -> int:
    """One of the places, while the sites around a later one are already on their way."""
    later = places[np.uint64(min(number + AHEAD, len(places) - 1))]
    prefetch(sites, later - 1)
    prefetch(sites, later + 2)
    return int(places[number])


@inlined
def _break_pair(corpus: Corpus, at: int) -> None:
    site = corpus.sites[np.uint64(at)]
    if site.pair != NONE:
        touch(corpus, site.pair)
        corpus.pairs[site.pair].count -= site.weight
        site.pair = NONE


@inlined
def fuse(corpus: Corpus, pair: int, made: int) -> None:
    """Joins the pair everywhere, from the left. Its list is left holding the new token's places."""
    sites, tokens, merged = corpus.sites, corpus.tokens, corpus.pairs[pair]
    places = corpus.places[merged.first : merged.first + merged.listed]
    total = count = 0
    for number in range(len(places)):
        at = _fetch(sites, places, number)
        site = sites[np.uint64(at)]
        if site.pair != pair:
            continue
        if site.back:
            _break_pair(corpus, at - site.back)
        _break_pair(corpus, at)
        _break_pair(corpus, at + site.on)
        further = sites[np.uint64(at + site.on)].on
        site.token, site.on = made, site.on + further if further else 0
        if further:
            sites[np.uint64(at + site.on)].back = site.on
        places[total] = at
        total, count = total + 1, count + site.weight
    left, right, new = tokens[merged.left], tokens[merged.right], tokens[made]
    left.count -= count
    right.count -= count
    new.count, new.length, new.initial = count, left.length + right.length, left.initial
    merged.listed = total


@inlined
def list_pairs(corpus: Corpus, token: int, places: Ids, leftwards: bool, least: int) -> None:
    """Lists the pairs that a token forms on one side, if they occur `least` times."""
    first_new = corpus.used[0].pairs
    _count_pairs(corpus, token, places, leftwards)
    _keep_common_pairs(corpus, first_new, leftwards, least)
    for number in range(len(places)):
        at, other = _neighbour(corpus.sites, _fetch(corpus.sites, places, number), leftwards)
        pair = NONE if other == NONE else corpus.tokens[np.uint64(other)].partner
        if pair >= first_new:
            corpus.sites[np.uint64(at)].pair, record = pair, corpus.pairs[np.uint64(pair)]
            corpus.places[np.uint64(record.first + record.listed)] = at
            record.listed += 1


@inlined
def _neighbour(sites: Records, place: int, leftwards: bool) -> tuple[int, int]:
    """Where the pair on this side starts, and its other token: NONE if it is listed already."""
    site = sites[np.uint64(place)]
    beside = place - site.back if leftwards else place + site.on
    at = beside if leftwards else place
    if (beside == place) | (sites[np.uint64(at)].pair != NONE):
        return at, NONE
    return at, sites[np.uint64(beside)].token


@inlined
def _count_pairs(corpus: Corpus, token: int, places: Ids, leftwards: bool) -> None:
    used = corpus.used[0]
    first_new = used.pairs
    for number in range(len(places)):
        place = _fetch(corpus.sites, places, number)
        other = _neighbour(corpus.sites, place, leftwards)[1]
        if other == NONE:
            continue
        beside = corpus.tokens[np.uint64(other)]
        if beside.partner < first_new:
            new = corpus.pairs[used.pairs]
            new.left, new.right = (other, token) if leftwards else (token, other)
            new.count = new.listed = 0
            beside.partner = used.pairs
            used.pairs += 1
        pair = corpus.pairs[np.uint64(beside.partner)]
        pair.count += corpus.sites[np.uint64(place)].weight
        pair.listed += 1


@inlined
def _keep_common_pairs(corpus: Corpus, first_new: int, leftwards: bool, least: int) -> None:
    """Forgets the new pairs that are too rare ever to win, and makes room for the rest's places."""
    used = corpus.used[0]
    end, used.pairs = used.pairs, first_new
    for number in range(first_new, end):
        pair, kept = corpus.pairs[number], corpus.pairs[used.pairs]
        other = corpus.tokens[pair.left if leftwards else pair.right]
        other.partner = NONE
        if pair.count >= least:
            kept.left, kept.right, kept.count = pair.left, pair.right, pair.count
            kept.first, used.places = used.places, used.places + pair.listed
            kept.listed = kept.is_touched = 0
            other.partner = used.pairs
            touch(corpus, used.pairs)
            used.pairs += 1
