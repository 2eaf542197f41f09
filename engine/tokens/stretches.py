"""Cuts words wherever no merge can join the two sides, so that equal stretches are merged once.

A vocabulary made for another script cuts a Chinese sentence into little more than its characters.
"""

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.tokens.merge_ranks import Merges
from engine.tokens.numbering import Numbering
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import Units
from engine.tokens.vocabulary import Vocabulary

_LONGEST_MEAN = 5  # units


def distinct_stretches(
    units: Units, starts: Offsets, vocabulary: Vocabulary, merges: Merges
) -> tuple[Numbering, Ids] | None:
    """The distinct ones and their order in these words; None if they are too long to repeat."""
    spellings, is_cut = vocabulary.spellings, np.ones(1 << 16, np.uint8)
    _clear_joints(spellings.units, spellings.starts, vocabulary.rows, merges, is_cut)
    flags, cuts = np.zeros(len(units) + 1, np.uint8), np.empty(len(units) + 2, np.int64)
    flags[starts] = 1
    distinct, total = Numbering(), _find_cuts(units, flags, is_cut, cuts)
    if len(units) > _LONGEST_MEAN * total:
        return None
    return distinct, distinct.add_flat(units, cuts[:total])


@inlined
def _joint(before: int, after: int) -> np.uint32:
    """Exact for bytes. Characters may share one, which only spares a cut."""
    return np.uint32((before & 0xFF) << 8 | after & 0xFF)


@kernel
def _clear_joints(
    units: Units, starts: Offsets, rows: Ids, merges: Merges, is_cut: NDArray[np.uint8]
) -> None:
    for rank in range(len(merges)):
        left, right = rows[merges[rank, 0]], rows[merges[rank, 1]]
        is_cut[_joint(units[starts[left + 1] - 1], units[starts[right]])] = 0


@kernel
def _find_cuts(
    units: Units, starts_word: NDArray[np.uint8], is_cut: NDArray[np.uint8], cuts: Offsets
) -> int:
    cuts[0], total = 0, 1
    for at in range(1, len(units)):
        cuts[np.uint64(total)] = at  # overwritten, unless there is a cut here
        total += (starts_word[at] | is_cut[_joint(units[at - 1], units[at])]) != 0
    cuts[total] = len(units)
    return total + 1
