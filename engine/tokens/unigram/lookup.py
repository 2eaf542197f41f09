"""Finds the lattice of any words in the trie of a vocabulary."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.kernels import kernel
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tokens.model import NO_TOKEN
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.trie import ROOT, Nodes, Trie, longest_token
from engine.tokens.unigram.lattice import Floats, Lattice
from engine.tokens.units import Units
from engine.tokens.vocabulary import Vocabulary

UNKNOWN_PENALTY = 10.0  # below the lowest log probability, as in sentencepiece and `tokenizers`
_PLACES_IN_A_PIECE = 30_000


@dataclass(frozen=True, eq=False)
class Lookup:
    """Built on first use, and shared by the models of all steps, which know the first tokens."""

    vocabulary: Vocabulary

    @cached_property
    def _arrays(self) -> tuple[Nodes, Ids, Ids]:
        """The trie; for each token, its longest prefix that is one too, and its length."""
        nodes, (units, starts) = Trie(self.vocabulary).nodes, self.vocabulary.spelled()
        shorter = np.empty(len(self.vocabulary), np.int32)
        _find_shorter(nodes, units, starts, shorter)
        return nodes, shorter, np.diff(starts).astype(np.int32)

    def lattice(
        self, units: Units, starts: Offsets, log_probabilities: Floats, progress: Progress
    ) -> Lattice:
        """It has one more token than the model, which stands for any unknown character."""
        known, (nodes, all_shorter, lengths) = len(log_probabilities), self._arrays
        longest = np.empty(len(units), np.int32)

        def find(first: int) -> None:
            word = int(np.searchsorted(starts, first, "right")) - 1
            found = longest[first : first + _PLACES_IN_A_PIECE]
            _find_longest(nodes, known, units, starts[word:], first, found)

        run_pieces(find, range(0, len(units), _PLACES_IN_A_PIECE), progress)
        shorter = np.full(known + 1, NO_TOKEN, np.int32)
        _skip_later_tokens(all_shorter, lengths, known, shorter)
        return Lattice(
            longest,
            shorter,
            np.append(lengths[:known], np.int32(1)),
            np.append(log_probabilities, log_probabilities.min() - UNKNOWN_PENALTY),
        )


@kernel
def _find_shorter(nodes: Nodes, units: Units, starts: Offsets, shorter: Ids) -> None:
    for token in range(len(shorter)):
        start, end = starts[token], starts[token + 1]
        shorter[token] = longest_token(nodes, ROOT, len(shorter), units, start, end - 1)[0]


@kernel
def _find_longest(
    nodes: Nodes, known: int, units: Units, starts: Offsets, first: int, longest: Ids
) -> None:
    word = 0
    for place in range(first, first + len(longest)):
        word += place == starts[word + 1]
        token = longest_token(nodes, ROOT, known, units, place, starts[word + 1])[0]
        longest[place - first] = known if token == NO_TOKEN else token


@kernel
def _skip_later_tokens(all_shorter: Ids, lengths: Ids, known: int, shorter: Ids) -> None:
    """A token with no known prefix starts with an unknown character."""
    for token in range(known):
        prefix = all_shorter[token]
        while prefix >= known:
            prefix = all_shorter[prefix]
        shorter[token] = known if prefix == NO_TOKEN and lengths[token] > 1 else prefix
