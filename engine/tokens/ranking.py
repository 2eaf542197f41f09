"""Keeps the pairs in order of score as merges change their counts.

WordPiece divides by the counts of both tokens, so one merge changes the score of every pair of a
common letter. Their order among themselves stays, though. So each pair waits in the heap of its
commoner token, its *owner*, ranked without that token's count, and a top heap ranks the owners.
BPE needs no division, so all its pairs share one owner, and only those above a falling bar wait.
"""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined
from engine.tokens.heaps import ENTRY, Heaps, beats, empty_heaps, next_best, put
from engine.tokens.pairs import NONE, Corpus, Records, record_type, touch
from engine.tokens.shapes import Ids

LEADERS = 8
LONGEST_TOKEN = 256  # units; without a limit, WordPiece grows one token through a whole long word
NO_SEED = -1

LEADER = record_type("left", "right", "count", "left_count", "right_count")
# `next_guest` chains the pairs whose other token, the guest, is the same.
_STANDING = record_type("owner", "next_guest")
# `sure` counts the pairs owned whose guest occurs nowhere else: they tie, often in thousands.
_OWNER = record_type("first_guest", "sure", "is_changed")


class Ranking(NamedTuple):
    by_likelihood: bool
    least_count: int
    seed: int
    heaps: Heaps  # one for each token, and last the top heap
    standings: Records  # one for each pair
    pair_positions: Ids
    owners: Records
    owner_positions: Ids
    changed: Ids  # the owners whose entry in the top heap is out of date
    pairs_by_count: Ids  # for BPE's ties
    frontier: Records  # the entries among which the next leader is


def empty_ranking(by_likelihood: bool, seed: int, size: int, highest_count: int) -> Ranking:
    owners = np.zeros(size, _OWNER)
    owners["first_guest"] = NONE
    return Ranking(
        by_likelihood,
        1 if by_likelihood else 2,
        seed,
        empty_heaps(size + 1),
        np.empty(0, _STANDING),
        np.empty(0, np.int32),
        owners,
        np.full(size, NONE, np.int32),
        np.empty(size, np.int32),
        np.zeros(highest_count + 1, np.int32),
        np.empty(4 * LEADERS + 1, ENTRY),
    )


@inlined
def _tie_order(corpus: Corpus, pair: int, seed: int) -> int:
    """Of equal scores, the lowest wins. No two pairs get the same, as each step is one to one."""
    left, right = corpus.pairs[pair].left, corpus.pairs[pair].right
    if seed == NO_SEED:
        return int(corpus.tokens[left].initial << 42 | left << 21 | right)
    mixed = ((left << 21 | right) + seed * 0x5851F42D4C957F2D) * 0x2545F4914F6CDD1D
    return int((mixed ^ (mixed >> 32 & 0xFFFFFFFF)) * 0x2545F4914F6CDD1D)


@inlined
def _score(corpus: Corpus, ranking: Ranking, pair: int) -> float:
    record = corpus.pairs[pair]
    if not ranking.by_likelihood:
        return float(record.count)
    product = corpus.tokens[record.left].count * corpus.tokens[record.right].count
    return float(record.count / product)


@inlined
def admit(corpus: Corpus, ranking: Ranking, pair: int) -> None:
    """Gives a new pair its owner."""
    left, right = corpus.pairs[pair].left, corpus.pairs[pair].right
    standing = ranking.standings[pair]
    ranking.pair_positions[pair], standing.owner = NONE, 0
    if corpus.tokens[left].length + corpus.tokens[right].length > LONGEST_TOKEN:
        standing.owner = NONE
    elif ranking.by_likelihood:
        is_left = corpus.tokens[left].count >= corpus.tokens[right].count
        standing.owner, guest = (left, right) if is_left else (right, left)
        standing.next_guest = ranking.owners[guest].first_guest
        ranking.owners[guest].first_guest = pair


@inlined
def touch_guest_pairs(corpus: Corpus, ranking: Ranking, token: int) -> None:
    """After the token's count has changed. Drops the pairs that are gone from its chain."""
    pair, last = ranking.owners[token].first_guest, NONE
    while pair != NONE:
        following = ranking.standings[pair].next_guest
        if corpus.pairs[pair].count > 0:
            touch(corpus, pair)
            last = pair
        elif last == NONE:
            ranking.owners[token].first_guest = following
        else:
            ranking.standings[last].next_guest = following
        pair = following


@inlined
def rerank(corpus: Corpus, ranking: Ranking, left: int, right: int) -> None:
    """Ranks the touched pairs, after a merge of `left` and `right`."""
    changed = _note_change(ranking, right, _note_change(ranking, left, 0))
    for pair in corpus.touched[: corpus.used[0].touched]:
        corpus.pairs[pair].is_touched = 0
        owner = ranking.standings[pair].owner
        if owner != NONE and _rank_pair(corpus, ranking, pair, owner):
            changed = _note_change(ranking, owner, changed)
    corpus.used[0].touched = 0
    for owner in ranking.changed[:changed]:
        _rank_owner(corpus, ranking, owner)


@inlined
def _note_change(ranking: Ranking, owner: int, changed: int) -> int:
    if ranking.owners[owner].is_changed:
        return changed
    ranking.owners[owner].is_changed, ranking.changed[changed] = 1, owner
    return changed + 1


@inlined
def _rank_pair(corpus: Corpus, ranking: Ranking, pair: int, owner: int) -> bool:
    """Gives whether it was, or now is, its owner's best."""
    record, heaps, before = corpus.pairs[pair], ranking.heaps, ranking.pair_positions[pair]
    score = float(record.count) if record.count >= corpus.used[0].bar else 0.0
    if ranking.by_likelihood and score:
        score /= corpus.tokens[record.left + record.right - owner].count
    old = 0.0 if before == NONE else heaps.entries[heaps.extents[owner].first + before].score
    if ranking.by_likelihood:
        ranking.owners[owner].sure += int(score == 1) - int(old == 1)
    else:
        ranking.pairs_by_count[int(old)] -= 1
        ranking.pairs_by_count[int(score)] += 1
    put(heaps, owner, ranking.pair_positions, pair, score, _tie_order(corpus, pair, ranking.seed))
    return bool(before == 0 or ranking.pair_positions[pair] == 0)


@inlined
def _rank_owner(corpus: Corpus, ranking: Ranking, owner: int) -> None:
    heaps, score, order = ranking.heaps, 0.0, 0
    ranking.owners[owner].is_changed = 0
    if heaps.extents[owner].size:
        best = heaps.entries[heaps.extents[owner].first]
        score, order = _score(corpus, ranking, best.item), best.order
    put(heaps, len(ranking.owners), ranking.owner_positions, owner, score, order)


@inlined
def is_short_of_leaders(corpus: Corpus, ranking: Ranking) -> bool:
    can_lower = corpus.used[0].bar > ranking.least_count
    return bool(can_lower and ranking.heaps.extents[0].size < LEADERS)


@inlined
def lower_bar(corpus: Corpus, ranking: Ranking) -> None:
    corpus.used[0].bar = max(ranking.least_count, corpus.used[0].bar // 2)
    for pair in range(corpus.used[0].pairs):
        touch(corpus, pair)


@inlined
def best_pair(ranking: Ranking) -> int:
    heaps = ranking.heaps
    top = heaps.extents[len(ranking.owners)]
    if not top.size:
        return NONE
    return int(heaps.entries[heaps.extents[heaps.entries[top.first].item].first].item)


@inlined
def count_ties(corpus: Corpus, ranking: Ranking, winner: int) -> int:
    """How many other pairs score the same."""
    if not ranking.by_likelihood:
        return int(ranking.pairs_by_count[corpus.pairs[winner].count] - 1)
    heaps, top = ranking.heaps, len(ranking.owners)
    total = at = 0
    while at != NONE:
        owner = heaps.entries[heaps.extents[top].first + at].item
        total += ranking.owners[owner].sure
        inner = NONE if ranking.owners[owner].sure else 0
        while inner != NONE:
            total, inner = total + 1, next_best(heaps, owner, inner)
        at = next_best(heaps, top, at)
    return total - 1


@inlined
def write_leaders(corpus: Corpus, ranking: Ranking, leaders: Records) -> None:
    """Reads the best pairs off the heaps: each next one is a child of one already read."""
    heaps, frontier, top = ranking.heaps, ranking.frontier, len(ranking.owners)
    frontier[0].item, size = top << 32, 1
    for leader in leaders:
        if not size:
            return
        best = _best_of(frontier[:size])
        heap, at = frontier[best].item >> 32, frontier[best].item & 0xFFFFFFFF
        size -= 1
        frontier[best] = frontier[size]
        while True:
            size = _add_children(corpus, ranking, heap, at, size)
            item = heaps.entries[heaps.extents[heap].first + at].item
            if heap != top:
                break
            heap, at = item, 0
        pair = corpus.pairs[item]
        leader.left, leader.right, leader.count = pair.left, pair.right, pair.count
        leader.left_count = corpus.tokens[pair.left].count
        leader.right_count = corpus.tokens[pair.right].count


@inlined
def _best_of(entries: Records) -> int:
    best, score, order = 0, entries[0].score, entries[0].order
    for at in range(1, len(entries)):
        if beats(entries[at].score, entries[at].order, score, order):
            best, score, order = at, entries[at].score, entries[at].order
    return best


@inlined
def _add_children(corpus: Corpus, ranking: Ranking, heap: int, at: int, size: int) -> int:
    extent, is_top = ranking.heaps.extents[heap], heap == len(ranking.owners)
    for child in range(2 * at + 1, min(2 * at + 3, extent.size)):
        entry, added = ranking.heaps.entries[extent.first + child], ranking.frontier[size]
        is_whole = is_top or not ranking.by_likelihood
        added.score = entry.score if is_whole else _score(corpus, ranking, entry.item)
        added.order, added.item = entry.order, heap << 32 | child
        size += 1
    return size
