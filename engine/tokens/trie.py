"""A vocabulary as a tree of its prefixes, in which WordPiece and Unigram look tokens up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.tokens.model import NO_TOKEN
from engine.tokens.numbering import place_in
from engine.tokens.shapes import Offsets
from engine.tokens.units import Units
from engine.tokens.vocabulary import Vocabulary

# A hash table, one row a node. A node's place comes from its whole prefix, not from its parent's
# place, so the processor can fetch all the nodes of a word at once.
Nodes = NDArray[np.int32]
Position = tuple[int, int]  # a node, and the hash of its prefix

_PARENT, _UNIT, _TOKEN = range(3)
_FREE = NO_TOKEN
ROOT: Position = -2, 0


@dataclass(frozen=True, eq=False)
class Trie:
    """Built on first use, and shared by the models of all steps."""

    vocabulary: Vocabulary

    @cached_property
    def nodes(self) -> Nodes:
        units, starts = self.vocabulary.spelled()
        nodes = np.full((3 * len(units) // 2 + 1, 3), _FREE, np.int32)
        _grow(units, starts, nodes)
        return nodes


@inlined
def child_of(nodes: Nodes, position: Position, unit: int) -> Position:
    """If there is none, it is the free row where it would go."""
    parent, mixed = position[0], (position[1] + unit + 1) * 0x2545F4914F6CDD1D
    row = place_in(mixed, len(nodes))
    while (nodes[row, _PARENT] ^ parent) | (nodes[row, _UNIT] ^ unit):
        if nodes[row, _PARENT] == _FREE:
            break
        row = np.uint64(np.int64(row) + 1 if row < len(nodes) - 1 else 0)
    return int(np.int64(row)), mixed


@inlined
def longest_token(
    nodes: Nodes, position: Position, known: int, units: Units, start: int, end: int
) -> tuple[int, int]:
    """Of the first `known` tokens, the longest that these units start with, and where it ends.

    If there is none, it is NO_TOKEN, one unit long.
    """
    token, token_end = NO_TOKEN, start + 1
    for place in range(start, end):
        position = child_of(nodes, position, units[np.uint64(place)])
        row = np.uint64(position[0])
        if nodes[row, _PARENT] == _FREE:
            break
        if np.uint32(nodes[row, _TOKEN]) < known:
            token, token_end = nodes[row, _TOKEN], place + 1
    return token, token_end


@kernel
def _grow(units: Units, starts: Offsets, nodes: Nodes) -> None:
    for token in range(len(starts) - 1):
        position = ROOT
        for at in range(starts[token], starts[token + 1]):
            parent, position = position[0], child_of(nodes, position, units[at])
            nodes[position[0], _PARENT], nodes[position[0], _UNIT] = parent, units[at]
        if position[0] >= 0:
            nodes[position[0], _TOKEN] = token
