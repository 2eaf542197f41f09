"""A text as its distinct words, and the rules that cut it so. See docs/tokenizers.md."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.core.progress import Progress
from engine.tokens.cutting import WHITE, gpt2_rule, space_rule
from engine.tokens.scanning import scan
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import (
    CONTINUES,
    END_OF_WORD,
    END_STAND_IN,
    FIRST_BYTE,
    UNKNOWN_STAND_IN,
    WHITE_SPACE,
    Units,
    flattened,
    in_bytes,
    starts_from,
    text_of,
)

_MARK_BEFORE_WORD = re.compile(f"{END_STAND_IN}(?=[^{WHITE_SPACE}])")
_WHITE_UNITS = [ord(character) for character in WHITE_SPACE]


@dataclass(frozen=True, eq=False)
class Words:
    """Each distinct word once, in the order of first appearance. No word is empty."""

    units: Units  # all distinct words, end to end
    starts: Offsets  # word w is units[starts[w]:starts[w + 1]]
    counts: NDArray[np.int64]  # how often each occurs
    order: Ids  # for each occurrence in the text, which word it is
    offsets: NDArray[np.int32]  # for each occurrence, where it starts, in characters

    @classmethod
    def of(cls, occurrences: Sequence[tuple[int, ...]], offsets: Sequence[int]) -> "Words":
        """From the units and the offset of each occurrence."""
        numbers: dict[tuple[int, ...], int] = {}
        order = np.array([numbers.setdefault(word, len(numbers)) for word in occurrences], np.int32)
        counts = np.bincount(order, minlength=len(numbers))
        return cls(*flattened(list(numbers)), counts, order, np.array(offsets, np.int32))

    def __len__(self) -> int:
        return len(self.counts)

    def word(self, number: int) -> Units:
        return self.units[self.starts[number] : self.starts[number + 1]]

    def in_bytes(self) -> "Words":
        """From words that are spelled in characters."""
        units, starts = in_bytes(self.units, self.starts)
        return replace(self, units=units, starts=starts)


class Splitter(ABC):
    """Cuts a text into the words that a model splits further, and joins tokens into a text."""

    @abstractmethod
    def split(self, text: str, progress: Progress | None = None) -> Words: ...

    @abstractmethod
    def join(self, units: Units, starts: Offsets) -> str:
        """The text of a row of tokens, of which the i-th is units[starts[i]:starts[i + 1]]."""


@dataclass(frozen=True)
class SpaceSplitter(Splitter):
    """Words are runs of white space or of anything else. One space between two words is implied.

    If `marked`, each word that is not white space ends with END_OF_WORD. If not, `join` expects
    WordPiece's tokens, in which CONTINUES tells where no word starts.
    """

    marked: bool = True

    def split(self, text: str, progress: Progress | None = None) -> Words:
        words = Words(*scan(text, space_rule(), progress))
        if not self.marked:
            return words
        is_marked = space_rule().classes[words.units[words.starts[:-1]]] < WHITE
        units = np.insert(words.units, words.starts[1:][is_marked], END_OF_WORD)
        return replace(words, units=units, starts=starts_from(np.diff(words.starts) + is_marked))

    def join(self, units: Units, starts: Offsets) -> str:
        if not self.marked:
            units = _with_end_marks(units, starts)
        text = _MARK_BEFORE_WORD.sub(" ", text_of(units))
        return text.replace(END_STAND_IN, "").replace(UNKNOWN_STAND_IN, "\ufffd")


@dataclass(frozen=True)
class ByteSplitter(Splitter):
    """GPT-2's words, as UTF-8 bytes. A space belongs to the word after it."""

    def split(self, text: str, progress: Progress | None = None) -> Words:
        return Words(*scan(text, gpt2_rule(), progress)).in_bytes()

    def join(self, units: Units, starts: Offsets) -> str:
        return (units - FIRST_BYTE).astype(np.uint8).tobytes().decode("utf-8", "replace")


def _with_end_marks(units: Units, starts: Offsets) -> Units:
    later = starts[1:-1]
    ends = later[(units[later] != CONTINUES) & ~np.isin(units[later - 1], _WHITE_UNITS)]
    marked = np.insert(units, ends, END_OF_WORD)
    return np.compress(marked != CONTINUES, marked)
