"""Goes through a text a window at a time, and counts each distinct word once."""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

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
_UNSURE = 4  # words at a window's edge, which what lies beyond it might have cut otherwise


class _Part(NamedTuple):
    """A stretch of the text, with numbers of its own for its words."""

    distinct: Numbering
    order: Ids
    offsets: NDArray[np.int32]


def scan(
    text: str, rule: Rule, progress: Progress | None
) -> tuple[Units, Offsets, NDArray[np.int64], Ids, NDArray[np.int32]]:
    """The fields of `Words`, spelled in characters."""
    _check_length(text)
    progress = progress or Progress()
    # Each part has room for a word a character. Pages that are never written cost no memory.
    room = np.empty((2, len(text)), np.int32)
    spans = list(pairwise(_bounds_of_parts(text, rule)))
    first, *others = run_pieces(partial(_scan_part, text, rule, room, progress), spans, progress)
    distinct, (order, offsets), total = first.distinct, room, len(first.order)
    for part in others:
        progress.check()
        numbers = distinct.add_flat(part.distinct.units, part.distinct.starts)
        start, total = total, total + len(part.order)
        look_up_in_place(numbers, part.order)
        order[start:total], offsets[start:total] = part.order, part.offsets
    _check_characters(text, distinct.units)
    counts = np.zeros(len(distinct.starts) - 1, np.int64)
    _count(order[:total], counts)
    return distinct.units, distinct.starts, counts, order[:total], offsets[:total]


def _bounds_of_parts(text: str, rule: Rule) -> list[int]:
    """Each is the start of a word, or the text's end."""
    parts, bounds = min(thread_count(), _MOST_PARTS, len(text) // _LEAST_PART), [0]
    for part in range(1, parts):
        near = part * len(text) // parts
        starts = cut(text[near : near + _LEAST_PART // 16], rule)[1]
        bounds += (near + starts[_UNSURE:-_UNSURE][:1]).tolist()
    return [*bounds, len(text)]


def _scan_part(
    text: str, rule: Rule, room: Ids, progress: Progress, span: tuple[int, int]
) -> _Part:
    (at, stop), distinct, size, total = span, Numbering(), _WINDOW, 0
    order, offsets = room[:, at:stop]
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
        order[total : total + words] = distinct.add(codes, starts[:words], ends[:words])
        offsets[total : total + words] = starts[:words] + at
        at = at + int(starts[words]) if words < len(starts) else stop
        size, total = _WINDOW, total + words
    return _Part(distinct, order[:total], offsets[:total])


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
