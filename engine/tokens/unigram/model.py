"""Applies Unigram: splits each word in its likeliest way, or by longest prefix."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.core.kernels import kernel
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tokens.model import NO_TOKEN, Model, WordStep, spans_of
from engine.tokens.prefix_model import PrefixModel
from engine.tokens.shapes import Ids, Offsets, Pseudocode
from engine.tokens.unigram.corpus import in_pieces
from engine.tokens.unigram.lattice import (
    Floats,
    Lattice,
    best_splits,
    longest_splits,
    room_for_ways,
)
from engine.tokens.unigram.lookup import Lookup
from engine.tokens.unigram.prefix_steps import prefix_steps
from engine.tokens.unigram.viterbi_steps import PSEUDOCODE, ViterbiSteps
from engine.tokens.units import Units
from engine.tokens.vocabulary import Vocabulary
from engine.tokens.words import Words


@dataclass(frozen=True, eq=False)
class UnigramModel(Model):
    vocabulary: Vocabulary
    log_probabilities: Floats
    unknown_ids: tuple[int, ...]  # one
    pseudocode: Pseudocode
    lookup: Lookup  # may hold later tokens than `vocabulary` does
    fuses_unknowns: bool  # whether unknown characters side by side are one token
    by: Literal["best", "longest"]

    kind = "unigram"

    @classmethod
    def of(
        cls,
        vocabulary: Vocabulary,
        log_probabilities: Sequence[float] | Floats,
        unknown_id: int,
        fuses_unknowns: bool = False,
    ) -> "UnigramModel":
        """With `fuses_unknowns`, it gives the ids of the `tokenizers` library's Unigram."""
        scores, lookup = np.array(log_probabilities, np.float64), Lookup(vocabulary)
        return cls(vocabulary, scores, (unknown_id,), PSEUDOCODE, lookup, fuses_unknowns, "best")

    def splitting_by(self, by: Literal["best", "longest"]) -> "UnigramModel":
        return replace(
            self, by=by, pseudocode=PSEUDOCODE if by == "best" else PrefixModel.pseudocode
        )

    def first(self, log_probabilities: Floats) -> "UnigramModel":
        """With only the first so many tokens, and these as their log probabilities."""
        vocabulary = self.vocabulary.part(slice(len(log_probabilities)))
        return replace(self, vocabulary=vocabulary, log_probabilities=log_probabilities)

    def probability(self, token: int) -> float | None:
        return None if token in self.unknown_ids else math.exp(self.log_probabilities[token])

    def split(self, words: Words, progress: Progress | None = None) -> Ids:
        progress = progress or Progress()
        lattice = self.lookup.lattice(words.units, words.starts, self.log_probabilities, progress)
        return self._split(lattice, words.starts, progress)

    def steps(self, word: Units) -> list[WordStep]:
        bounds, progress = np.array([0, len(word)], np.int64), Progress()
        lattice = self.lookup.lattice(word, bounds, self.log_probabilities, progress)
        spans = spans_of(self._split(lattice, bounds, progress))
        if self.by == "longest":
            return prefix_steps(word, spans, self.unknown_ids[0])
        return ViterbiSteps(word, lattice, self.unknown_ids[0]).ending_in(spans)

    def _split(self, lattice: Lattice, starts: Offsets, progress: Progress) -> Ids:
        tokens = np.full(len(lattice.longest), NO_TOKEN, np.int32)

        def split_words(words: slice) -> None:
            bounds = starts[words.start : words.stop + 1]
            best_splits(lattice, bounds, room_for_ways(int(np.diff(bounds).max())), tokens)

        if self.by == "longest":
            longest_splits(lattice, tokens)
        else:
            run_pieces(split_words, in_pieces(starts), progress)
        tokens[tokens == len(self.vocabulary)] = self.unknown_ids[0]
        if self.fuses_unknowns:
            _fuse_unknowns(tokens, starts, self.unknown_ids[0])
        return tokens


@kernel
def _fuse_unknowns(tokens: Ids, starts: Offsets, unknown: int) -> None:
    for word in range(len(starts) - 1):
        before = NO_TOKEN
        for place in range(starts[word], starts[word + 1]):
            token = tokens[place]
            tokens[place] = NO_TOKEN if (token == unknown) & (before == unknown) else token
            before = before if token == NO_TOKEN else token
