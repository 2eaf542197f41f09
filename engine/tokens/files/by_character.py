"""Spares the library most chunks, by asking it what each character becomes.

The rules of BERT and T5 change one character at a time: it stays, becomes others, or ends a word.
A chunk with a character for which that may not hold is still left to the library.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.tokens.files.chunks import ChunkWords
from engine.tokens.numbering import Numbering
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import END_OF_WORD, Units, distinct_units, looked_up, places_of, units_of

Ask = Callable[[Units, Offsets], ChunkWords]  # the library, about these chunks

NEIGHBOUR = "a"  # stands on both sides of the character that is asked about
LEAST_REPEATS = 8  # of an average character; with fewer, asking about the chunks is less work

_BREAK = _UNSURE = -1
_LONGEST_CHANGE = 4  # units and breaks
# Whatever Unicode may join to its neighbour in one grapheme: marks, format characters and those
# newer than Python; a few letters, Hangul's jamo, and all beyond the basic plane, for its emoji.
_JOINING_CATEGORIES = {"Mn", "Mc", "Me", "Cf", "Cn"}
_JOINING = 0x0D4E, 0x0E33, 0x0EB3, 0xFF9E, 0xFF9F
_JAMO = slice(0x1100, 0x1200), slice(0xA960, 0xA980), slice(0xD7B0, 0xD800)

_Changes = tuple[Units, Offsets, Offsets]  # each character's is `units[start:end]`


@dataclass(frozen=True)
class ByCharacter:
    mark: str  # that the rules put before each word, or nothing
    added_firsts: str  # the characters that start an added token

    def words(self, units: Units, starts: Offsets, ask: Ask) -> ChunkWords:
        """What `ask` would give."""
        present = distinct_units(units)
        if LEAST_REPEATS * len(present) >= len(units):
            return ask(units, starts)
        characters = present[
            _never_joins()[present] & ~np.isin(present, units_of(self.added_firsts))
        ]
        changes, is_sure = self._changes(characters, ask)
        row_of = np.full(END_OF_WORD, _UNSURE, np.int32)
        row_of[characters[is_sure]] = np.flatnonzero(is_sure)
        rows, is_asked = looked_up(row_of, units), np.zeros(len(starts) - 1, np.bool_)
        is_asked[np.searchsorted(starts, np.flatnonzero(rows == _UNSURE), "right") - 1] = True
        places, asked_starts = places_of(starts, np.flatnonzero(is_asked))
        return self._spelled(rows, starts, changes, is_asked, ask(units[places], asked_starts))

    def _changes(self, characters: Units, ask: Ask) -> tuple[_Changes, NDArray[np.bool_]]:
        """What each becomes between two letters, and whether that foretells two of it alone."""
        n, beside = len(characters), np.full_like(characters, ord(NEIGHBOUR))
        between = np.column_stack([beside, characters, beside]).ravel()
        stream, bounds = _with_breaks(ask(between, 3 * np.arange(n + 1)))
        starts, ends = bounds[:-1] + len(self.mark) + 2, bounds[1:] - 1
        is_short = (starts <= ends) & (ends - starts <= _LONGEST_CHANGE)
        changes = stream, starts, np.where(is_short, ends, starts)
        twice, pairs = np.repeat(np.arange(n, dtype=np.int32), 2), 2 * np.arange(n + 1)
        told, rows = ask(characters[twice], pairs), Numbering()
        foretold = self._spelled(twice, pairs, changes, np.zeros(n, np.bool_), told)
        agrees = rows.add_flat(*_with_breaks(told)) == rows.add_flat(*_with_breaks(foretold))
        return changes, is_short & agrees

    def _spelled(
        self,
        rows: Ids,
        starts: Offsets,
        changes: _Changes,
        is_asked: NDArray[np.bool_],
        asked: ChunkWords,
    ) -> ChunkWords:
        # Pages that are never written cost no memory.
        most = _LONGEST_CHANGE * len(rows) + len(self.mark) * len(starts) + len(asked.units)
        units, firsts = np.empty(most, np.int32), np.zeros_like(starts)
        found = ChunkWords(units, np.empty(most + 1, np.int64), firsts)
        _spell_chunks(rows, starts, changes, units_of(self.mark), is_asked, asked, found)
        return ChunkWords(units[: found.starts[firsts[-1]]], found.starts[: firsts[-1] + 1], firsts)


@cache
def _never_joins() -> NDArray[np.bool_]:
    flags, categories = (
        np.zeros(END_OF_WORD, np.bool_),
        map(unicodedata.category, map(chr, range(1 << 16))),
    )
    flags[: 1 << 16] = [category not in _JOINING_CATEGORIES for category in categories]
    flags[np.r_[*_JOINING, *_JAMO]] = False
    return flags


def _with_breaks(words: ChunkWords) -> tuple[Units, Offsets]:
    """Each chunk as one row, with a break before each word."""
    stream = np.insert(words.units, words.starts[:-1], _BREAK)
    return stream, words.starts[words.firsts] + words.firsts


@kernel
def _spell_chunks(
    rows: Ids,
    starts: Offsets,
    changes: _Changes,
    mark: Units,
    is_asked: NDArray[np.bool_],
    asked: ChunkWords,
    found: ChunkWords,
) -> None:
    words = total = answer = 0
    for chunk in range(len(is_asked)):
        if is_asked[chunk]:
            words, total = _copy_words(asked, answer, found, words, total)
            answer += 1
        else:
            own = rows[starts[chunk] : starts[chunk + 1]]
            words, total = _spell_words(own, changes, mark, found, words, total)
        found.firsts[chunk + 1] = words
    found.starts[words] = total


@inlined
def _copy_words(
    asked: ChunkWords, chunk: int, found: ChunkWords, words: int, total: int
) -> tuple[int, int]:
    for word in range(asked.firsts[chunk], asked.firsts[chunk + 1]):
        found.starts[words], words = total, words + 1
        for at in range(asked.starts[word], asked.starts[word + 1]):
            found.units[total], total = asked.units[at], total + 1
    return words, total


@inlined
def _spell_words(
    rows: Ids, changes: _Changes, mark: Units, found: ChunkWords, words: int, total: int
) -> tuple[int, int]:
    """A word and its mark wait for its first unit, so that breaks in a row make no empty word."""
    stream, starts, ends = changes
    is_open = False
    for row in rows:
        at = starts[np.uint32(row)]
        while at < ends[np.uint32(row)]:
            unit, at = stream[np.uint64(at)], at + 1
            if unit == _BREAK:
                is_open, at = False, at + len(mark)
                continue
            if not is_open:
                found.starts[words], words, is_open = total, words + 1, True
                for sign in mark:
                    found.units[total], total = sign, total + 1
            found.units[np.uint64(total)], total = unit, total + 1
    return words, total
