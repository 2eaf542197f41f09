"""The tokens of one unit each, from which merging starts."""

from dataclasses import dataclass

import numpy as np

from engine.tokens.shapes import Ids
from engine.tokens.units import (
    CONTINUES,
    FIRST_BYTE,
    UNIT_LIMIT,
    UNKNOWN,
    distinct_units,
    looked_up,
    starts_from,
)
from engine.tokens.vocabulary import Vocabulary
from engine.tokens.words import Words


@dataclass(frozen=True, eq=False)
class Alphabet:
    first: Ids  # for each unit, its token at the start of a word
    later: Ids  # and elsewhere

    @classmethod
    def of(cls, vocabulary: Vocabulary, unknown_ids: tuple[int, ...]) -> "Alphabet":
        units, starts = vocabulary.spelled()
        lengths, fallbacks = np.diff(starts), unknown_ids or (0,)
        first = later = np.full(UNIT_LIMIT, fallbacks[0], np.int32)
        singles, doubles = np.flatnonzero(lengths == 1), np.flatnonzero(lengths == 2)
        first[units[starts[singles]]] = singles
        continuing = doubles[units[starts[doubles]] == CONTINUES]
        if len(continuing):
            later = np.full(UNIT_LIMIT, fallbacks[-1], np.int32)
            later[units[starts[continuing] + 1]] = continuing
        return cls(first, later)

    def ids(self, words: Words) -> Ids:
        """The token of each of `words.units`."""
        ids, firsts = looked_up(self.later, words.units), words.starts[:-1]
        if self.later is not self.first:
            ids[firsts] = self.first[words.units[firsts]]
        return ids


def byte_vocabulary() -> Vocabulary:
    return Vocabulary.flat(np.arange(FIRST_BYTE, UNIT_LIMIT, dtype=np.int32), np.arange(257))


def character_vocabulary(words: Words, with_continuing: bool) -> Vocabulary:
    """The unknown token comes first. The space is known even where it was only ever implied."""
    used = np.union1d(distinct_units(words.units), [ord(" ")])
    units = np.append(UNKNOWN, used).astype(np.int32)
    if not with_continuing:
        return Vocabulary.flat(units, np.arange(len(units) + 1))
    # Both forms of every character, so that a known one is known anywhere in a word.
    units = np.concatenate([units[:1], units, units[1:]])
    continues = np.arange(len(units)) > len(units) // 2
    continues[1] = True
    spelled = np.insert(units, np.flatnonzero(continues), CONTINUES)
    return Vocabulary.flat(spelled, starts_from(continues + 1))
