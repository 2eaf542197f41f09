"""Finds the lattice of any words in the trie of a vocabulary."""

from dataclasses import dataclass

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tokens.model import NO_TOKEN
from engine.tokens.pair_table import ABSENT, PairTable, look_up
from engine.tokens.prefix_model import Trie
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.unigram.lattice import Floats, Lattice
from engine.tokens.units import Units
from engine.tokens.vocabulary import Vocabulary

UNKNOWN_PENALTY = 10.0  # below the lowest log probability, as in sentencepiece and `tokenizers`
_PLACES_IN_A_PIECE = 30_000


@dataclass(frozen=True, eq=False)
class Lookup:
    """Shared by the models of all steps, each of which knows the first so many tokens."""

    children: PairTable
    token_at: Ids
    shorter: Ids
    lengths: Ids

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "Lookup":
        children, token_at = Trie(vocabulary).arrays
        units, starts = vocabulary.spelled()
        shorter = np.empty(len(vocabulary), np.int32)
        _find_shorter(children, token_at, units, starts, shorter)
        return cls(children, token_at, shorter, np.diff(starts).astype(np.int32))

    def lattice(
        self, units: Units, starts: Offsets, log_probabilities: Floats, progress: Progress
    ) -> Lattice:
        """It has one more token than the model, which stands for any unknown character."""
        known = len(log_probabilities)
        longest = np.empty(len(units), np.int32)

        def find(first: int) -> None:
            word = int(np.searchsorted(starts, first, "right")) - 1
            found = longest[first : first + _PLACES_IN_A_PIECE]
            _find_longest(self.children, self.token_at, known, units, starts[word:], first, found)

        run_pieces(find, range(0, len(units), _PLACES_IN_A_PIECE), progress)
        shorter = np.full(known + 1, NO_TOKEN, np.int32)
        _skip_later_tokens(self.shorter, self.lengths, known, shorter)
        return Lattice(
            longest,
            shorter,
            np.append(self.lengths[:known], np.int32(1)),
            np.append(log_probabilities, log_probabilities.min() - UNKNOWN_PENALTY),
        )


@inlined
def _longest_prefix(
    children: PairTable, token_at: Ids, known: int, units: Units, start: int, end: int
) -> int:
    node, longest = 0, NO_TOKEN
    for place in range(start, end):
        node = look_up(children, node, units[place])
        if node == ABSENT:
            break
        if 0 <= token_at[node] < known:
            longest = token_at[node]
    return longest


@kernel
def _find_shorter(
    children: PairTable, token_at: Ids, units: Units, starts: Offsets, shorter: Ids
) -> None:
    known = len(shorter)
    for token in range(known):
        start, end = starts[token], starts[token + 1]
        shorter[token] = _longest_prefix(children, token_at, known, units, start, end - 1)


@kernel
def _find_longest(
    children: PairTable,
    token_at: Ids,
    known: int,
    units: Units,
    starts: Offsets,
    first: int,
    longest: Ids,
) -> None:
    word = 0
    for place in range(first, first + len(longest)):
        if place == starts[word + 1]:
            word += 1
        token = _longest_prefix(children, token_at, known, units, place, starts[word + 1])
        longest[place - first] = known if token == NO_TOKEN else token


@kernel
def _skip_later_tokens(all_shorter: Ids, lengths: Ids, known: int, shorter: Ids) -> None:
    """A token with no known prefix starts with an unknown character."""
    for token in range(known):
        prefix = all_shorter[token]
        while prefix >= known:
            prefix = all_shorter[prefix]
        shorter[token] = known if prefix == NO_TOKEN and lengths[token] > 1 else prefix
