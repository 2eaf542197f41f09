"""Applies BPE: replays the merges in the order in which they were learned."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.core.messages import counted, msg
from engine.core.progress import Progress
from engine.tokens.alphabet import Alphabet
from engine.tokens.explanation import brief
from engine.tokens.merge_ranks import Merges, Ranks, rank_neighbours, ranks_of
from engine.tokens.model import NO_TOKEN, Model, WordStep, spans_of
from engine.tokens.numbering import Numbering, padded
from engine.tokens.pieces import rows_in_order
from engine.tokens.replay import replay
from engine.tokens.shapes import Ids
from engine.tokens.stretches import distinct_stretches
from engine.tokens.units import Units, looked_up
from engine.tokens.vocabulary import Vocabulary
from engine.tokens.words import Words

__all__ = ["MergeModel", "Merges"]

_LONG_WORD = 14  # units, on average


@dataclass(frozen=True, eq=False)
class MergeModel(Model):
    vocabulary: Vocabulary
    merges: Merges
    unknown_ids: tuple[int, ...]
    alphabet: Alphabet
    ranks: Ranks  # may hold later merges than `merges` does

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
        alphabet = alphabet or Alphabet.of(vocabulary, unknown_ids)
        return cls(vocabulary, merges, unknown_ids, alphabet, ranks_of(merges))

    def after(self, merges: int) -> "MergeModel":
        """With only the first merges, given that they made the last ids in order."""
        size = len(self.vocabulary) - len(self.merges) + merges
        vocabulary = self.vocabulary.part(slice(size))
        return replace(self, vocabulary=vocabulary, merges=self.merges[:merges])

    def split(self, words: Words, progress: Progress | None = None) -> Ids:
        progress = progress or Progress()
        stretches = self._stretches_of(words)
        if stretches is None:
            tokens = self.alphabet.ids(words)
            replay(tokens, words.starts, self.merges, self.ranks, progress)
            return tokens
        distinct, order = stretches
        tokens = padded(looked_up(self.alphabet.later, distinct.units))
        replay(tokens[: len(distinct.units)], distinct.starts, self.merges, self.ranks, progress)
        return rows_in_order(tokens, distinct.starts, order, len(words.units))

    def _stretches_of(self, words: Words) -> tuple[Numbering, Ids] | None:
        """Only long words gain by them, and only if a unit says what its token's merges join."""
        if len(words.units) <= max(_LONG_WORD * len(words), len(self.merges)):
            return None
        is_alike_anywhere = self.alphabet.first is self.alphabet.later
        if not is_alike_anywhere or any(each in self.merges for each in self.unknown_ids):
            return None
        return distinct_stretches(words.units, words.starts, self.vocabulary, self.merges)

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
        ranks, row = np.empty(len(spans) - 1, np.int32), [span[2] for span in spans]
        rank_neighbours(self.ranks, np.array(row, np.int32), ranks)
        return tuple(
            (spans[at][0], spans[at + 1][1], rank)
            for at, rank in enumerate(ranks.tolist())
            if rank < len(self.merges)
        )

    @cached_property
    def _made_by(self) -> Ids:
        ranks = np.full(len(self.vocabulary), -1, np.int32)
        ranks[self.merges[::-1, 2]] = np.arange(len(self.merges))[::-1]
        return ranks
