"""Goes through a text a window at a time, and counts each distinct word once."""

from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.kernels import kernel
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces, thread_count
from engine.tokens.cutting import Rule, cut
from engine.tokens.numbering import Numbering
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import Units, look_up_in_place

MOST_CHARACTERS = 100_000_000

_WINDOW = 1 << 16  # characters, whose codes fit the processor's cache
_LEAST_PART = 1 << 17  # characters that are worth a thread
_MOST_PARTS = 4  # the words that several parts share are numbered again, by one thread
_FIRST_ROOM = 3_000_000  # words; a larger block would be mapped afresh for each text
_WORDS_AT_ONCE = 500_000  # between two looks for Cancel
_UNSURE = 4  # words at a window's edge, which what lies beyond it might have cut otherwise


class _Part:
    """The words of a stretch of the text, with numbers of its own."""

    def __init__(self, characters: int) -> None:
        self.distinct, self._total = Numbering(), 0
        self._room = np.empty((2, min(characters, _FIRST_ROOM)), np.int32)

    @property
    def occurrences(self) -> NDArray[np.int32]:
        """Two rows: which word each is, and where it starts."""
        return self._room[:, : self._total]

    def extend(self, order: Ids, offsets: NDArray[np.integer]) -> None:
        start, end = self._total, self._total + len(order)
        if end > self._room.shape[1]:
            so_far, self._room = self.occurrences, np.empty((2, 2 * end), np.int32)
            self._room[:, :start] = so_far
        self._room[0, start:end], self._room[1, start:end], self._total = order, offsets, end

    def take_in(self, later: "_Part", progress: Progress) -> None:
        numbers = self.distinct.add_flat(later.distinct.units, later.distinct.starts)
        for first in range(0, later._total, _WORDS_AT_ONCE):
            progress.check()
            order, offsets = later.occurrences[:, first : first + _WORDS_AT_ONCE]
            look_up_in_place(numbers, order)
            self.extend(order, offsets)


def scan(
    text: str, rule: Rule, progress: Progress | None
) -> tuple[Units, Offsets, NDArray[np.int64], Ids, NDArray[np.int32]]:
    """The fields of `Words`, spelled in characters."""
    _check_length(text)
    progress = progress or Progress()
    spans = list(pairwise(_bounds_of_parts(text, rule)))
    whole, *later_parts = run_pieces(partial(_scan_part, text, rule, progress), spans, progress)
    distinct = whole.distinct
    while later_parts:
        progress.check()
        whole.take_in(later_parts.pop(0), progress)
    _check_characters(text, distinct.units)
    (order, offsets), counts = whole.occurrences, np.zeros(len(distinct.starts) - 1, np.int64)
    _count(order, counts)
    return distinct.units, distinct.starts, counts, order, offsets


def _bounds_of_parts(text: str, rule: Rule) -> list[int]:
    """Each is the start of a word, or the text's end."""
    parts, bounds = min(thread_count(), _MOST_PARTS, len(text) // _LEAST_PART), [0]
    for part in range(1, parts):
        near = part * len(text) // parts
        starts = cut(text[near : near + _LEAST_PART // 16], rule)[1]
        bounds += (near + starts[_UNSURE:-_UNSURE][:1]).tolist()
    return [*bounds, len(text)]


def _scan_part(text: str, rule: Rule, progress: Progress, span: tuple[int, int]) -> _Part:
    at, stop = span
    part, size = _Part(len(text) - at), _WINDOW
    while at < stop:
        if span[0] == 0:  # the parts keep pace, so one speaks for all
            progress.advance(at, stop)
        progress.check()
        codes, starts, ends = cut(text[at : at + size], rule)
        sure = len(starts) if at + size >= len(text) else len(starts) - _UNSURE
        if sure <= 0:
            size *= 2
            continue
        words = min(sure, int(starts.searchsorted(stop - at)))
        part.extend(part.distinct.add(codes, starts[:words], ends[:words]), starts[:words] + at)
        at, size = at + int(starts[words]) if words < len(starts) else stop, _WINDOW
    return part


@kernel
def _count(order: Ids, counts: NDArray[np.int64]) -> None:
    for word in order:
        counts[np.uint32(word)] += 1


def _check_length(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise StepglassError(
            msg(
                "The text has {length:,} characters, and the limit is {most:,}. Use a part of it.",
                length=len(text),
                most=MOST_CHARACTERS,
            )
        )


def _check_characters(text: str, units: Units) -> None:
    if text.isascii() or not (is_half := units >> 11 == 0xD800 >> 11).any():
        return
    code = int(units[is_half.argmax()])
    raise StepglassError(
        msg(
            "Character {place:,} is half of a character (the lone surrogate U+{code:04X}). "
            "Remove it, or save the text as UTF-8.",
            place=text.index(chr(code)) + 1,
            code=code,
        )
    )
