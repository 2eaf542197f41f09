"""Applies BPE: replays the merges in the order in which they were learned."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.messages import counted, msg
from engine.core.progress import Progress
from engine.tokens.alphabet import Alphabet
from engine.tokens.explanation import brief
from engine.tokens.model import NO_TOKEN, Model, WordStep, spans_of
from engine.tokens.pair_table import (
    PairTable,
    empty_table,
    look_up,
    look_up_neighbours,
    store_rows,
)
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import Units
from engine.tokens.vocabulary import Vocabulary
from engine.tokens.words import Words

Merges = NDArray[np.int32]  # each row: left, right, and the token that they make
Queue = NDArray[np.int64]  # a heap of rank << 32 | place, so the earliest and leftmost is first

_MOVES_A_PIECE = 200_000


@dataclass(frozen=True, eq=False)
class MergeModel(Model):
    vocabulary: Vocabulary
    merges: Merges
    unknown_ids: tuple[int, ...]
    alphabet: Alphabet
    ranks: PairTable  # may hold later merges than `merges` does

    kind = "bpe"
    pseudocode = (
        (0, msg("for each word of the text:")),
        (1, msg("start from single symbols")),
        (1, msg("while some pair is a known merge:")),
        (2, msg("fuse the pair learned first")),
        (1, msg("give the tokens that are left")),
    )

    @classmethod
    def of(
        cls,
        vocabulary: Vocabulary,
        merges: Merges,
        unknown_ids: tuple[int, ...] = (),
        alphabet: Alphabet | None = None,
    ) -> "MergeModel":
        """Without an unknown token, every unit that the splitter gives must be a token."""
        merges = np.array(merges, np.int32, order="C").reshape(-1, 3)
        ranks = empty_table(len(merges))
        store_rows(ranks, merges)
        alphabet = alphabet or Alphabet.of(vocabulary, unknown_ids)
        return cls(vocabulary, merges, unknown_ids, alphabet, ranks)

    def after(self, merges: int) -> "MergeModel":
        """With only the first merges, given that they made the last ids in order."""
        size = len(self.vocabulary) - len(self.merges) + merges
        vocabulary = self.vocabulary.part(slice(size))
        return replace(self, vocabulary=vocabulary, merges=self.merges[:merges])

    def split(self, words: Words, progress: Progress | None = None) -> Ids:
        tokens = self.alphabet.ids(words)
        longest = int(np.diff(words.starts).max(initial=0))
        links, queue = np.empty((longest + 1, 2), np.int32), np.empty(3 * longest, np.int64)
        word = at = waiting = 0
        while word < len(words):
            if progress:
                progress.advance(at, len(tokens))
            word, at, waiting = _replay(
                tokens, words.starts, self.merges, self.ranks, links, queue, word, at, waiting
            )
        return tokens

    def parents(self, token: int) -> tuple[int, int] | None:
        rank = self._made_by[token]
        return None if rank < 0 else (int(self.merges[rank, 0]), int(self.merges[rank, 1]))

    def steps(self, word: Units) -> list[WordStep]:
        tokens, steps = self.alphabet.later[word], []
        tokens[0] = self.alphabet.first[word[0]]
        while candidates := self._candidates(spans := spans_of(tokens)):
            start, end, rank = min(candidates, key=lambda candidate: candidate[2])
            left, right, made = map(brief, self.vocabulary.all_shown(self.merges[rank]))
            caption = msg(
                "Merge {number:,} is the earliest that fits: {left} + {right}, leaving {n}.",
                number=rank + 1,
                left=left,
                right=right,
                n=counted("{n} token", "{n} tokens", n=len(spans) - 1),
            )
            formula = (
                msg("earliest of {n} = merge {number:,}", n=len(candidates), number=rank + 1),
                msg("{left} + {right}", left=left, right=right),
                msg("→ {made}", made=made),
            )
            steps.append(WordStep(caption, (2, 3), formula, spans, candidates, (start, end), True))
            tokens[start:end] = NO_TOKEN
            tokens[start] = self.merges[rank, 2]
        caption = counted(
            "No merge is left to make, so the word is {n} token.",
            "No pair is a known merge, so the word is {n} tokens.",
            n=len(spans),
        )
        counts = (msg("merges made = {n}", n=len(steps)), msg("tokens = {n}", n=len(spans)))
        return [*steps, WordStep(caption, (4,) if steps else (1, 4), counts, spans)]

    def _candidates(
        self, spans: tuple[tuple[int, int, int], ...]
    ) -> tuple[tuple[int, int, int], ...]:
        ranks = np.empty(len(spans) - 1, np.int32)
        look_up_neighbours(self.ranks, np.array([span[2] for span in spans], np.int32), ranks)
        return tuple(
            (spans[at][0], spans[at + 1][1], rank)
            for at, rank in enumerate(ranks.tolist())
            if 0 <= rank < len(self.merges)
        )

    @cached_property
    def _made_by(self) -> Ids:
        ranks = np.full(len(self.vocabulary), -1, np.int32)
        ranks[self.merges[::-1, 2]] = np.arange(len(self.merges))[::-1]
        return ranks


@inlined
def _push(queue: Queue, size: int, value: int) -> None:
    """Adds to a heap that had `size` values."""
    at = size
    while at > 0 and queue[(at - 1) >> 1] > value:
        queue[at] = queue[(at - 1) >> 1]
        at = (at - 1) >> 1
    queue[at] = value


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


@inlined
def _offer(
    word: Ids, left: int, right: int, known: int, ranks: PairTable, queue: Queue, waiting: int
) -> int:
    """Queues the pair at two places if it is a known merge. Gives the queue's length."""
    if left < 0 or right == len(word):
        return waiting
    rank = look_up(ranks, word[left], word[right])
    if not 0 <= rank < known:
        return waiting
    _push(queue, waiting, rank << 32 | left)
    return waiting + 1


@kernel
def _replay(
    tokens: Ids,
    starts: Offsets,
    merges: Merges,
    ranks: PairTable,
    links: Ids,
    queue: Queue,
    number: int,
    at: int,
    waiting: int,
) -> tuple[int, int, int]:
    """Queues a word's pairs, then fuses them. It can pause anywhere, even in a huge word."""
    before, after, known = links[:, 0], links[:, 1], len(merges)
    moves = 0
    while number < len(starts) - 1 and moves < _MOVES_A_PIECE:
        first, end = starts[number], starts[number + 1]
        word = tokens[first:end]
        while at < end and moves < _MOVES_A_PIECE:
            place = at - first
            before[place], after[place] = place - 1, place + 1
            waiting = _offer(word, place, place + 1, known, ranks, queue, waiting)
            at, moves = at + 1, moves + 1
        while waiting and moves < _MOVES_A_PIECE:
            waiting, moves = waiting - 1, moves + 1
            entry = _pop(queue, waiting)
            rank, left = entry >> 32, entry & 0xFFFFFFFF
            right = after[left]
            if word[left] != merges[rank, 0] or right == len(word):
                continue
            if word[right] == merges[rank, 1]:
                word[left], word[right] = merges[rank, 2], NO_TOKEN
                after[left], before[after[right]] = after[right], left
                waiting = _offer(word, before[left], left, known, ranks, queue, waiting)
                waiting = _offer(word, left, after[left], known, ranks, queue, waiting)
        if at == end and not waiting:
            number += 1
    return number, at, waiting
