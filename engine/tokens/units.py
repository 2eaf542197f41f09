"""Words and tokens are rows of units. A unit is a character's code, or one of the values here."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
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
_LEAST_CODE = (0, 0, 0x80, 0x800, 0x10000)  # that UTF-8 spells with so many bytes
_FIRST_MARKS = np.array([0, 0xC0, 0xE0, 0xF0])  # of a first byte, with so many after it
_SIGNS = {
    " ": "␣",
    "\n": "↵",
    "\t": "⇥",
    "\r": "‹CR›",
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


def looked_up(table: NDArray[np.int32], keys: NDArray[np.int32]) -> NDArray[np.int32]:
    """`table[keys]`, for keys that are known to fit. numpy would first copy them into 64 bits."""
    values = np.empty_like(keys)
    _look_up(table, keys, values)
    return values


def look_up_in_place(table: NDArray[np.int32], keys: NDArray[np.int32]) -> None:
    _look_up(table, keys, keys)


def distinct_units(units: Units) -> Units:
    """From the lowest to the highest."""
    found = np.empty(min(len(units), UNIT_LIMIT), np.int32)
    return np.sort(found[: _keep_distinct(units, np.zeros(UNIT_LIMIT, np.bool_), found)])


def in_bytes(units: Units, starts: Offsets) -> tuple[Units, Offsets]:
    """Rows of characters as rows of their bytes in UTF-8."""
    if units.max(initial=0) < 0x80:
        return units + FIRST_BYTE, starts
    spelled, byte_starts = np.empty(4 * len(units), np.int32), np.zeros_like(starts)
    _encode(units, starts, spelled, byte_starts)
    return spelled[: byte_starts[-1]], byte_starts


def lengths_in_characters(units: Units, starts: Offsets) -> Offsets:
    """Of each row, whether it is spelled in characters or in bytes."""
    later_bytes = np.flatnonzero(units >> 6 == (FIRST_BYTE + 0x80) >> 6)
    return np.diff(starts - np.searchsorted(later_bytes, starts))


def text_of(units: Units) -> str:
    """The units as a string. Bytes that form a character become it; the rest are stand-ins."""
    return _string(_codes_of(units))


def show(units: Units) -> str:
    """For a chip: nothing in it is invisible, and our signs are told from the text's own."""
    return show_rows(units, np.array([0, len(units)]))[0]


def show_each(units: Units) -> tuple[str, ...]:
    return tuple(show_rows(units, np.arange(len(units) + 1)))


def as_typed(shown: str) -> str:
    """A word without its marks, and with white space in place of the signs for it."""
    word = shown.removesuffix(END_MARK).removeprefix("▁")
    for blank in filter(str.isspace, _SIGNS):
        word = word.replace(_SIGNS[blank], blank)
    return word


def show_rows(units: Units, starts: Offsets) -> list[str]:
    """`show` for many rows at once."""
    separator = ord(_SEPARATOR) - _FIRST_STAND_IN + END_OF_WORD
    codes = _codes_of(np.insert(units, starts[1:], separator))
    text = _string(codes)
    characters = set(_string(np.unique(codes))) - _SIGNS.keys() - {_SEPARATOR}
    if coded := {each: _code_of(each) for each in characters if _needs_code(each)}:
        text = re.sub(f"[{re.escape(''.join(coded))}]", lambda found: coded[found[0]], text)
    if CONTINUES_STAND_IN in text:
        text = (_SEPARATOR + text).replace(_SEPARATOR + "##", _SEPARATOR + _code_of("#") + "#")[1:]
    for character, sign in _SIGNS.items():
        text = text.replace(character, sign)
    return [row or "‹›" for row in text.split(_SEPARATOR)[:-1]]


def _needs_code(character: str) -> bool:
    is_blank = not character.isprintable() or _BLANK.match(character) is not None
    return is_blank or character in _SIGNS.values()


def _code_of(character: str) -> str:
    byte = ord(character) - _FIRST_LOOSE_BYTE
    return f"‹{byte:02X}›" if 0x80 <= byte <= 0xFF else f"‹U+{ord(character):04X}›"


def _string(codes: Units) -> str:
    """A codec is slow on surrogates. numpy is not, but drops a NUL that nothing follows."""
    padded = np.append(codes, np.int32(1))
    return str(padded.view(f"U{len(padded)}").item()[:-1])


def _codes_of(units: Units) -> Units:
    codes = np.array(units, np.int32)
    return codes[: _decode_in_place(codes)]


@inlined
def _character_of_bytes(units: Units, at: int) -> tuple[int, int]:
    """The code that the bytes from here spell in UTF-8, or a stand-in; and how many it takes."""
    first = units[at] - FIRST_BYTE
    size = 1 + (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0)
    loose = first if first < 0x80 else _FIRST_LOOSE_BYTE + first
    if size == 1 or first > 0xF4 or at + size > len(units):
        return loose, 1
    code = first & (0x7F >> size)
    for later in units[at + 1 : at + size]:
        if (later - FIRST_BYTE) >> 6 != 0b10:
            return loose, 1
        code = code << 6 | later & 0x3F
    if not _LEAST_CODE[size] <= code < END_OF_WORD or 0xD800 <= code <= 0xDFFF:
        return loose, 1
    return code, size


@kernel
def _decode_in_place(units: Units) -> int:
    at = total = 0
    while at < len(units):
        code, size = units[at], 1
        if code >= FIRST_BYTE:
            code, size = _character_of_bytes(units, at)
        elif code >= END_OF_WORD:
            code += _FIRST_STAND_IN - END_OF_WORD
        units[total] = code
        at, total = at + size, total + 1
    return total


@kernel
def _encode(units: Units, starts: Offsets, spelled: Units, byte_starts: Offsets) -> None:
    total = 0
    for row in range(len(starts) - 1):
        for code in units[starts[row] : starts[row + 1]]:
            if code < 0x80:
                spelled[np.uint64(total)], total = FIRST_BYTE + code, total + 1
                continue
            later = 1 + (code >= 0x800) + (code >= 0x10000)
            spelled[np.uint64(total)] = FIRST_BYTE + (_FIRST_MARKS[later] | code >> 6 * later)
            for step in range(1, later + 1):
                bits = code >> 6 * (later - step) & 0x3F
                spelled[np.uint64(total + step)] = FIRST_BYTE + (0x80 | bits)
            total += 1 + later
        byte_starts[row + 1] = total


@kernel
def _look_up(table: NDArray[np.int32], keys: NDArray[np.int32], values: NDArray[np.int32]) -> None:
    for at in range(len(keys)):
        values[at] = table[keys[at]]


@kernel
def _keep_distinct(units: Units, is_seen: NDArray[np.bool_], found: Units) -> int:
    total = 0
    for unit in units:
        if not is_seen[np.uint32(unit)]:
            is_seen[unit], found[total] = True, unit
            total += 1
    return total
