"""Words and tokens are rows of units. A unit is a character's code, or one of the values here."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.tokens.shapes import Offsets

Units = NDArray[np.int32]

END_OF_WORD = 0x110000  # beyond Unicode, so no text can hold it
CONTINUES = 0x110001  # starts each WordPiece token that is not at the start of a word
UNKNOWN = 0x110002  # spells the unknown token
FIRST_BYTE = 0x110100  # the byte b is the unit FIRST_BYTE + b
UNIT_LIMIT = FIRST_BYTE + 256

# Unicode's White_Space, which is what \s means to the `tokenizers` library.
WHITE_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
END_MARK = "▪"

# In a `str`, the units that are no characters stand as lone surrogates, which no text holds.
END_STAND_IN, CONTINUES_STAND_IN, UNKNOWN_STAND_IN, _SEPARATOR = map(chr, range(0xD800, 0xD804))
_FIRST_STAND_IN = ord(END_STAND_IN)
_FIRST_LOOSE_BYTE = 0xDC00
_LOOSE_BYTES = re.compile("[\udc80-\udcff]{2,}")
_SIGNS = {
    " ": "␣",
    "\n": "↵",
    "\t": "⇥",
    END_STAND_IN: END_MARK,
    CONTINUES_STAND_IN: "##",
    UNKNOWN_STAND_IN: "[UNK]",
}
# Python calls these printable, but they draw nothing: fillers and variation selectors.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)


def units_of(text: str) -> Units:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32).copy()


def flattened(rows: Sequence[Sequence[int] | Units]) -> tuple[Units, Offsets]:
    """All rows end to end, and where each starts, with the end of the last."""
    units = np.fromiter((unit for row in rows for unit in row), np.int32)
    return units, starts_from(np.array([len(row) for row in rows], np.int64))


def starts_from(lengths: NDArray[np.integer]) -> Offsets:
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def places_of(starts: Offsets, rows: NDArray[np.integer]) -> tuple[Offsets, Offsets]:
    """Where the items of these rows lie in a flat array, and each row's start among them."""
    firsts = starts[rows]
    lengths = starts[rows + 1] - firsts
    taken = starts_from(lengths)
    return np.repeat(firsts - taken[:-1], lengths) + np.arange(taken[-1]), taken


def text_of(units: Units) -> str:
    """The units as a string. Bytes that form a character become it; the rest are stand-ins."""
    byte = units - FIRST_BYTE
    codes = np.where(units >= END_OF_WORD, units - END_OF_WORD + _FIRST_STAND_IN, units)
    codes = np.where(byte >= 0, np.where(byte < 0x80, byte, byte + _FIRST_LOOSE_BYTE), codes)
    text = codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    return _LOOSE_BYTES.sub(_whole_characters, text)


def show(units: Units) -> str:
    """For a chip: nothing in it is invisible, and our signs are told from the text's own."""
    return show_rows(units, np.array([0, len(units)]))[0]


def show_each(units: Units) -> tuple[str, ...]:
    return tuple(show_rows(units, np.arange(len(units) + 1)))


def show_rows(units: Units, starts: Offsets) -> list[str]:
    """`show` for many rows at once."""
    separator = ord(_SEPARATOR) - _FIRST_STAND_IN + END_OF_WORD
    text = text_of(np.insert(units, starts[1:], separator))
    for character in set(text) - _SIGNS.keys() - {_SEPARATOR}:
        if not character.isprintable() or character in _SIGNS.values() or _BLANK.match(character):
            text = text.replace(character, _code_of(character))
    if CONTINUES_STAND_IN in text:
        text = (_SEPARATOR + text).replace(_SEPARATOR + "##", _SEPARATOR + _code_of("#") + "#")[1:]
    for character, sign in _SIGNS.items():
        text = text.replace(character, sign)
    return [row or "‹›" for row in text.split(_SEPARATOR)[:-1]]


def _whole_characters(run: re.Match[str]) -> str:
    return run[0].encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")


def _code_of(character: str) -> str:
    byte = ord(character) - _FIRST_LOOSE_BYTE
    return f"‹{byte:02X}›" if 0x80 <= byte <= 0xFF else f"‹U+{ord(character):04X}›"
