"""Finds a text's words in its UTF-8 bytes, and counts each distinct one in a hash table."""

from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.kernels import inlined, kernel
from engine.core.lanes import prefetch
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import END_OF_WORD, FIRST_BYTE, WHITE_SPACE, Units

MOST_CHARACTERS = 100_000_000
AHEAD = 12  # items to fetch early: enough to hide a read from main memory
OPENS, CLOSES, WHITE = 1, 2, 4  # the flags of a character, under Rule.CHUNKS

Bytes = NDArray[np.uint8]
Table = NDArray[np.int32]

_WORDS_A_PIECE = 1 << 15
_OTHER, _WHITE, _LETTER, _NUMBER = range(4)
_SPACE, _APOSTROPHE = b" '"
_SHORT_ENDINGS = tuple(b"stmd")
_LONG_ENDINGS = tuple(int.from_bytes(ending, "big") for ending in (b"re", b"ve", b"ll"))
_START, _LENGTH, _HASH, _COUNT = range(4)  # the columns of a table of words


class Rule(IntEnum):
    PLAIN = 0
    MARKED = 1
    BYTES = 2
    CHUNKS = 3  # cut before what opens and after what closes, but never after white space


def scan(
    text: str, rule: Rule, progress: Progress | None, flags: Bytes | None = None
) -> tuple[Units, Offsets, NDArray[np.int64], Ids, NDArray[np.int32]]:
    """The fields of `Words`."""
    data, as_bytes = utf8_of(text), rule is Rule.BYTES
    classes = _classes(as_bytes) if flags is None else flags
    found = np.empty((min(_WORDS_A_PIECE, len(text)), 4), np.int32)
    # Pages that are never written cost no memory.
    order, offsets = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
    distinct, slots = np.empty((0, 4), np.int32), np.empty(0, np.int32)
    at = characters = total = known = 0
    while at < len(data):
        if progress:
            progress.advance(at, len(data))
        new, at, characters = _find_words(
            data, at, characters, classes, rule.value, found, offsets[total:]
        )
        if known + new > len(distinct):
            distinct, slots = _with_room(distinct[:known], known + new)
        known = _count_words(data, found[:new], distinct, known, slots, order[total:])
        total += new
    distinct = distinct[:known]
    units = np.empty(int(distinct[:, _LENGTH].sum()) + known, np.int32)
    starts = np.zeros(known + 1, np.int64)
    _spell_words(data, distinct, classes, as_bytes, rule is Rule.MARKED, units, starts)
    counts = distinct[:, _COUNT].astype(np.int64)
    return units[: starts[-1]], starts, counts, order[:total], offsets[:total]


def utf8_of(text: str) -> Bytes:
    if len(text) > MOST_CHARACTERS:
        raise StepglassError(
            msg(
                "The text has {length:,} characters, and the limit is {most:,}. Use a part of it.",
                length=len(text),
                most=MOST_CHARACTERS,
            )
        )
    try:
        return np.frombuffer(text.encode(), np.uint8)
    except UnicodeEncodeError as error:
        raise StepglassError(
            msg(
                "Character {place:,} is half of a character (the lone surrogate U+{code:04X}). "
                "Remove it, or save the text as UTF-8.",
                place=error.start + 1,
                code=ord(text[error.start]),
            )
        ) from error


@cache
def _classes(with_letters: bool) -> Bytes:
    """The class of every character."""
    classes = np.full(END_OF_WORD, _OTHER, np.uint8)
    if with_letters:
        characters: NDArray[Any] = np.arange(END_OF_WORD, dtype=np.uint32).view("U1")
        classes[np.char.isnumeric(characters)] = _NUMBER
        classes[np.char.isalpha(characters)] = _LETTER
    classes[[ord(character) for character in WHITE_SPACE]] = _WHITE
    return classes


def _with_room(distinct: Table, needed: int) -> tuple[Table, Ids]:
    room = 1 << needed.bit_length()
    larger, slots = np.empty((room, 4), np.int32), np.full(2 * room, -1, np.int32)
    larger[: len(distinct)] = distinct
    _fill_slots(distinct, slots)
    return larger, slots


@inlined
def _byte(data: Bytes, at: int) -> int:
    # An unsigned index spares the test for a negative one; the mask makes the result signed.
    return int(data[np.uint64(at)] & 0xFF)


@inlined
def _character_at(data: Bytes, at: int) -> tuple[int, int]:
    """Its code, and how many bytes it takes."""
    first = _byte(data, at)
    if first < 0x80:
        return first, 1
    second = _byte(data, at + 1) & 0x3F
    if first < 0xE0:
        return (first & 0x1F) << 6 | second, 2
    rest = second << 6 | (_byte(data, at + 2) & 0x3F)
    if first < 0xF0:
        return (first & 0x0F) << 12 | rest, 3
    return (first & 0x07) << 18 | rest << 6 | (_byte(data, at + 3) & 0x3F), 4


@inlined
def _run_from(data: Bytes, at: int, classes: Bytes) -> tuple[int, int, int, int]:
    """A run of one class: the class, its length in characters, its last one's start, its end."""
    code, size = _character_at(data, at)
    kind, length, last, end = classes[np.uint64(code)], 1, at, at + size
    while end < len(data):
        code, size = _character_at(data, end)
        if classes[np.uint64(code)] != kind:
            break
        length, last, end = length + 1, end, end + size
    return kind, length, last, end


@inlined
def _contraction_length(data: Bytes, at: int) -> int:
    if data[at] != _APOSTROPHE or at + 1 == len(data):
        return 0
    if data[at + 1] in _SHORT_ENDINGS:
        return 2
    if at + 2 < len(data) and (_byte(data, at + 1) << 8 | _byte(data, at + 2)) in _LONG_ENDINGS:
        return 3
    return 0


@inlined
def _is_space_before_word(data: Bytes, at: int, classes: Bytes) -> bool:
    if data[at] != _SPACE or at + 1 == len(data):
        return False
    return bool(classes[_character_at(data, at + 1)[0]] != _WHITE)


@inlined
def _gpt2_word(data: Bytes, at: int, classes: Bytes) -> tuple[int, int]:
    """Its length in characters, and its end."""
    length = _contraction_length(data, at)
    if length:
        return length, at + length
    space = int(_is_space_before_word(data, at, classes))
    kind, length, last, end = _run_from(data, at + space, classes)
    if kind == _WHITE and length > 1 and end < len(data):
        return length - 1, last
    return length + space, end


@inlined
def _chunk(data: Bytes, at: int, flags: Bytes) -> tuple[int, int]:
    """Its length in characters, and its end."""
    length, before = 0, WHITE
    while at < len(data):
        code, size = _character_at(data, at)
        here = flags[np.uint64(code)]
        if ((here & OPENS) | (before & CLOSES) != 0) & (before < WHITE):
            break
        length, at, before = length + 1, at + size, here
    return length, at


@inlined
def _eight_bytes(data: Bytes, at: int, end: int) -> int:
    """As one number, without those from `end` on. The compiler makes one read of the first loop."""
    packed = 0
    if at + 8 <= len(data):
        for step in range(8):
            packed |= _byte(data, at + step) << 8 * step
    else:
        for step in range(len(data) - at):
            packed |= _byte(data, at + step) << 8 * step
    return packed << 8 * max(at + 8 - end, 0)


@inlined
def _hash_of(data: Bytes, start: int, end: int) -> int:
    mixed = end - start
    for at in range(start, end, 8):
        mixed ^= _eight_bytes(data, at, end)
        mixed = (mixed ^ (mixed >> 32 & 0xFFFFFFFF)) * 0x2545F4914F6CDD1D
    return mixed >> 33


@kernel
def _find_words(
    data: Bytes,
    at: int,
    characters: int,
    classes: Bytes,
    rule: int,
    found: Table,
    offsets: NDArray[np.int32],
) -> tuple[int, int, int]:
    """Fills `found`. Gives how many words it holds, and the byte and character to go on from."""
    total = 0
    while at < len(data) and total < len(found):
        if rule == Rule.BYTES.value:
            length, end = _gpt2_word(data, at, classes)
        elif rule == Rule.CHUNKS.value:
            length, end = _chunk(data, at, classes)
        else:
            if at > 0 and _is_space_before_word(data, at, classes):
                at, characters = at + 1, characters + 1
            _, length, _, end = _run_from(data, at, classes)
        found[total, _START], found[total, _LENGTH] = at, end - at
        found[total, _HASH] = _hash_of(data, at, end)
        offsets[total] = characters
        total, at, characters = total + 1, end, characters + length
    return total, at, characters


@inlined
def _is_same_word(data: Bytes, found: Table, new: int, distinct: Table, old: int) -> bool:
    if found[new, _HASH] != distinct[old, _HASH] or found[new, _LENGTH] != distinct[old, _LENGTH]:
        return False
    here, there, length = found[new, _START], distinct[old, _START], found[new, _LENGTH]
    differences = 0
    for step in range(0, length, 8):
        own = _eight_bytes(data, here + step, here + length)
        differences |= own ^ _eight_bytes(data, there + step, there + length)
    return differences == 0


@kernel
def _count_words(
    data: Bytes, found: Table, distinct: Table, known: int, slots: Ids, order: Ids
) -> int:
    mask = len(slots) - 1
    for new in range(len(found)):
        if new + 2 * AHEAD < len(found):
            prefetch(slots, found[new + 2 * AHEAD, _HASH] & mask)
            prefetch(distinct, 4 * slots[found[new + AHEAD, _HASH] & mask])
        slot = found[new, _HASH] & mask
        while slots[slot] >= 0 and not _is_same_word(data, found, new, distinct, slots[slot]):
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            for column in range(_COUNT):
                distinct[known, column] = found[new, column]
            slots[slot], distinct[known, _COUNT] = known, 0
            known += 1
        order[new] = slots[slot]
        distinct[slots[slot], _COUNT] += 1
    return known


@kernel
def _fill_slots(distinct: Table, slots: Ids) -> None:
    mask = len(slots) - 1
    for word in range(len(distinct)):
        slot = distinct[word, _HASH] & mask
        while slots[slot] >= 0:
            slot = (slot + 1) & mask
        slots[slot] = word


@kernel
def _spell_words(
    data: Bytes,
    distinct: Table,
    classes: Bytes,
    as_bytes: bool,
    marked: bool,
    units: Units,
    starts: Offsets,
) -> None:
    total = 0
    for word in range(len(distinct)):
        at = distinct[word, _START]
        end = at + distinct[word, _LENGTH]
        while at < end:
            unit, size = (FIRST_BYTE + _byte(data, at), 1) if as_bytes else _character_at(data, at)
            units[total] = unit
            total, at = total + 1, at + size
        if marked and classes[units[total - 1]] != _WHITE:
            units[total] = END_OF_WORD
            total += 1
        starts[word + 1] = total
