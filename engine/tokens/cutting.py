"""The rules that say where words start, and the kernel that applies one to a part of a text."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, integer_at, kernel
from engine.tokens.numbering import STRIDE
from engine.tokens.shapes import Offsets
from engine.tokens.units import END_OF_WORD, WHITE_SPACE, Units, units_of

OPENS, CLOSES, WHITE = 1, 2, 4  # the flags of a character, which are its class in `chunk_rule`

Classes = NDArray[np.uint8]

_CLASS_BITS = 3
_OTHER, _LETTER, _NUMBER, _SPACE = 0, 1, 2, WHITE + 1
_SPACE_CODE, _APOSTROPHE = b" '"
_SHORT_ENDINGS = tuple(b"stmd")
_LONG_ENDINGS = tuple(first << 32 | second for first, second in (b"re", b"ve", b"ll"))


class Rule(NamedTuple):
    """Whether a word starts at a character depends on its class and those of its two neighbours.

    That is one look-up a character, and no branch for the processor to guess wrong.
    """

    classes: Classes  # of every character
    starts_word: NDArray[np.uint8]  # for every three classes
    implies_spaces: bool = False  # the space that ends a word is no part of it
    has_contractions: bool = False  # GPT-2's: 's, 'll and the like are words


@cache
def space_rule() -> Rule:
    """Runs of white space or of anything else, less each single space between two words."""

    def starts_word(before: int, here: int, after: int) -> bool:
        is_implied = here == _SPACE and after < WHITE
        return (before < WHITE) != (here < WHITE) and not is_implied

    return Rule(_white_classes(), _tabled(starts_word), implies_spaces=True)


@cache
def gpt2_rule() -> Rule:
    """Runs of one class. A word takes the space before it; other white space there stands alone."""

    def starts_word(before: int, here: int, after: int) -> bool:
        if here >= WHITE:
            return before < WHITE or after < WHITE
        return before not in (here, _SPACE)

    classes = _white_classes()
    characters: NDArray[Any] = np.arange(END_OF_WORD, dtype=np.uint32).view("U1")
    classes[np.char.isnumeric(characters)] = _NUMBER
    classes[np.char.isalpha(characters)] = _LETTER
    return Rule(classes, _tabled(starts_word), has_contractions=True)


def chunk_rule(flags: Classes) -> Rule:
    """Cuts before what opens and after what closes, but never after white space."""

    def starts_word(before: int, here: int, _: int) -> bool:
        return bool(here & OPENS or before & CLOSES) and not before & WHITE

    return Rule(flags, _tabled(starts_word))


@cache
def whole_rule() -> Rule:
    """The text is one word."""
    return chunk_rule(np.zeros(END_OF_WORD, np.uint8))


def cut(text: str, rule: Rule) -> tuple[Units, Offsets, Offsets]:
    """The codes of a text that is not empty, with STRIDE more; each word's start and end."""
    codes = np.array([text], f"U{len(text) + STRIDE}").view(np.int32)
    codes[len(text)] = ord("\n")  # to every rule, the end of a text is as white space
    starts, ends = np.empty((2, len(text) + 1), np.int64)
    words = _find_words(codes, len(text), *rule, starts, ends)
    return codes, starts[:words], ends[:words]


def _white_classes() -> Classes:
    classes = np.full(END_OF_WORD, _OTHER, np.uint8)
    classes[units_of(WHITE_SPACE)] = WHITE
    classes[_SPACE_CODE] = _SPACE
    return classes


def _tabled(starts_word: Callable[[int, int, int], bool]) -> NDArray[np.uint8]:
    triples = product(range(1 << _CLASS_BITS), repeat=3)
    return np.array([starts_word(*triple) for triple in triples], np.uint8)


@inlined
def _contraction_length(codes: Units, at: int) -> int:
    if integer_at(codes, at) != _APOSTROPHE:
        return 0
    if integer_at(codes, at + 1) in _SHORT_ENDINGS:
        return 2
    return (
        3 if (integer_at(codes, at + 1) << 32 | integer_at(codes, at + 2)) in _LONG_ENDINGS else 0
    )


@inlined
def _join_contractions(codes: Units, starts: Offsets, words: int) -> int:
    """The cut after the apostrophe moves to the end of the ending. Gives the number of words."""
    kept = word = 0
    while word < words:
        start = integer_at(starts, word)
        starts[np.uint64(kept)] = start
        kept, word = kept + 1, word + 1
        length = _contraction_length(codes, start)
        if length:
            starts[word] = start + length
            word += starts[word] == starts[word + 1]
    starts[kept] = starts[words]
    return kept


@kernel
def _find_words(
    codes: Units,
    length: int,
    classes: Classes,
    starts_word: NDArray[np.uint8],
    implies_spaces: bool,
    has_contractions: bool,
    starts: Offsets,
    ends: Offsets,
) -> int:
    starts[0], words = 0, 1
    around = integer_at(classes, codes[0]) << _CLASS_BITS | integer_at(classes, codes[1])
    for at in range(1, length):
        around = around << _CLASS_BITS | integer_at(classes, integer_at(codes, at + 1))
        starts[np.uint64(words)] = at  # overwritten, unless a word does start here
        words += integer_at(starts_word, around & (1 << 3 * _CLASS_BITS) - 1)
    starts[words] = length
    if has_contractions:
        words = _join_contractions(codes, starts, words)
    for word in range(words):
        end = integer_at(starts, word + 1)
        if implies_spaces:
            is_white = integer_at(classes, integer_at(codes, integer_at(starts, word))) >= WHITE
            end -= (integer_at(codes, end - 1) == _SPACE_CODE) & (not is_white)
        ends[word] = end
    return words
