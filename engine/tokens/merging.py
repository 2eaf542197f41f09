"""The training loop of BPE and WordPiece: merge the best pair, and update what that touches."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.tokens.heaps import ENTRIES_AN_ITEM
from engine.tokens.pairs import NONE, Corpus, Records, corpus_of, fuse, list_pairs, record_type
from engine.tokens.ranking import (
    LEADER,
    LEADERS,
    Ranking,
    admit,
    best_pair,
    count_ties,
    empty_ranking,
    is_short_of_leaders,
    lower_bar,
    rerank,
    touch_guest_pairs,
    write_leaders,
)
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.words import Words

_WORK_A_PIECE = 100_000
_WORK_A_TOKEN = 10
# `fused` is below the pair's count where occurrences overlap. `place` is one of the new token's.
_OUTCOME = record_type("ties", "fused", "place", "length")


class History(NamedTuple):
    """One row for each merge."""

    leaders: Records  # the winner first; a count of 0 where there were fewer
    outcomes: Records


def learn_merges(
    words: Words,
    ids: Ids,
    alphabet: int,
    most: int,
    by_likelihood: bool,
    seed: int,
    progress: Progress,
) -> tuple[History, bool]:
    """Up to `most` merges, and whether some pair was passed over for its length."""
    most = min(most, len(ids))
    size = alphabet + most
    history = History(np.zeros((most, LEADERS), LEADER), np.empty(most, _OUTCOME))
    if not most:
        return history, False
    corpus, by_token, firsts = corpus_of(words, ids, alphabet, size, progress)
    highest = int(corpus.tokens["count"].max())
    ranking = empty_ranking(by_likelihood, seed, size, highest)
    corpus.used["bar"] = ranking.least_count if by_likelihood else max(2, highest // 64)
    token = needed = 0
    while token < size and needed != NONE:
        progress.advance(token, size)
        corpus, ranking = _with_room(corpus, ranking, needed)
        token, needed = _add_tokens(corpus, ranking, history, by_token, firsts, token)
    pairs = corpus.used["pairs"][0]
    is_barred = ranking.standings["owner"][:pairs] == NONE
    was_limited = (corpus.pairs["count"][:pairs][is_barred] >= ranking.least_count).any()
    done = token - alphabet
    return History(history.leaders[:done], history.outcomes[:done]), bool(was_limited)


def _with_room(corpus: Corpus, ranking: Ranking, new_pairs: int) -> tuple[Corpus, Ranking]:
    used, heaps = int(corpus.used["pairs"][0]), ranking.heaps
    if used + new_pairs <= len(corpus.pairs):
        return corpus, ranking
    room = max(4 * (used + new_pairs), len(corpus.sites) // 4)
    entries = _grown(
        heaps.entries, int(heaps.used[0]), ENTRIES_AN_ITEM * (room + len(corpus.tokens))
    )
    corpus = corpus._replace(
        pairs=_grown(corpus.pairs, used, room), touched=np.empty(room, np.int32)
    )
    return corpus, ranking._replace(
        standings=_grown(ranking.standings, used, room),
        pair_positions=_grown(ranking.pair_positions, used, room),
        heaps=heaps._replace(entries=entries),
    )


def _grown(array: NDArray[Any], used: int, room: int) -> NDArray[Any]:
    """Pages that are never written cost no memory."""
    larger = np.empty(room, array.dtype)
    larger[:used].view(np.uint8)[:] = array[:used].view(np.uint8)  # records copy field by field
    return larger


@inlined
def _merge(
    corpus: Corpus, ranking: Ranking, history: History, winner: int, step: int, made: int
) -> None:
    outcome = history.outcomes[step]
    write_leaders(corpus, ranking, history.leaders[step])
    outcome.ties = count_ties(corpus, ranking, winner)
    fuse(corpus, winner, made)
    outcome.fused, outcome.length = corpus.tokens[made].count, corpus.tokens[made].length
    outcome.place = corpus.places[corpus.pairs[winner].first]
    touch_guest_pairs(corpus, ranking, corpus.pairs[winner].left)
    touch_guest_pairs(corpus, ranking, corpus.pairs[winner].right)


@kernel
def _add_tokens(
    corpus: Corpus, ranking: Ranking, history: History, by_token: Ids, firsts: Offsets, token: int
) -> tuple[int, int]:
    """Adds the alphabet's tokens, then merged ones, for a while.

    Gives the next token, and how many new pairs it needs room for: NONE if nothing can be merged.
    """
    alphabet, work = len(firsts) - 2, 0
    left = right = 0
    while True:
        work += corpus.used[0].touched + _WORK_A_TOKEN
        rerank(corpus, ranking, left, right)
        if token == len(corpus.tokens) or work > _WORK_A_PIECE:
            return token, 0
        is_merged = token >= alphabet
        if is_merged and is_short_of_leaders(corpus, ranking):
            lower_bar(corpus, ranking)
            continue
        winner = best_pair(ranking) if is_merged else 0
        if winner == NONE:
            return token, NONE
        listed = corpus.pairs[winner].listed if is_merged else firsts[token + 1] - firsts[token]
        needed = 2 * min(listed, len(corpus.tokens))
        if corpus.used[0].pairs + needed > len(corpus.pairs):
            return token, needed
        if is_merged:
            _merge(corpus, ranking, history, winner, token - alphabet, token)
            merged = corpus.pairs[winner]
            places = corpus.places[merged.first : merged.first + merged.listed]
            left, right = merged.left, merged.right
        else:
            places = by_token[firsts[token] : firsts[token + 1]]
        first_new = corpus.used[0].pairs
        for side in range(1 + is_merged):
            list_pairs(corpus, token, places, side == 1, ranking.least_count)
        for pair in range(first_new, corpus.used[0].pairs):
            admit(corpus, ranking, pair)
        token, work = token + 1, work + listed
