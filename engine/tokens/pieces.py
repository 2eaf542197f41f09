"""Lays the tokens of distinct words out in the order of the text."""

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import kernel
from engine.core.lanes import LANES, load, store
from engine.tokens.model import NO_TOKEN, Model, token_places
from engine.tokens.numbering import STRIDE
from engine.tokens.shapes import Ids, Offsets, Pieces
from engine.tokens.units import places_of, show_rows
from engine.tokens.words import Words


def ids_in_order(words: Words, tokens: Ids) -> Ids:
    packed, firsts = np.empty(len(tokens) + 1 + STRIDE, np.int32), np.empty_like(words.starts)
    total = _pack(tokens, words.starts, words.counts, packed, np.empty_like(packed), firsts)
    return rows_in_order(packed, firsts, words.order, total)


def rows_in_order(items: Ids, starts: Offsets, order: Ids, total: int) -> Ids:
    """These rows end to end, which must be `total` items. STRIDE more must follow the last row."""
    laid_out = np.empty(total + STRIDE, np.int32)
    _lay_out(items, starts, order, laid_out)
    return laid_out[:total]


@kernel
def _pack(
    tokens: Ids,
    starts: Offsets,
    counts: NDArray[np.int64],
    packed: Ids,
    before: Ids,
    firsts: Offsets,
) -> int:
    """Drops each NO_TOKEN, and finds each word's first token. Gives how many the text has."""
    kept = total = firsts[0] = 0
    for place in range(len(tokens)):
        packed[np.uint64(kept)] = tokens[place]
        kept += tokens[place] != NO_TOKEN
        before[place + 1] = kept
    for word in range(len(counts)):
        firsts[word + 1] = before[starts[word + 1]]
        total += counts[word] * (firsts[word + 1] - firsts[word])
    return total


@kernel
def _lay_out(tokens: Ids, firsts: Offsets, order: Ids, ids: Ids) -> None:
    """Copies whole strides. What goes past a word's end is overwritten by the next."""
    total = 0
    for word in order:
        at, end = firsts[np.uint32(word)], firsts[np.uint32(word + 1)]
        while True:
            store(ids, total, load(tokens, at, None))
            store(ids, total + LANES, load(tokens, at + LANES, None))
            if end - at <= STRIDE:
                break
            at, total = at + STRIDE, total + STRIDE
        total += end - at


def pieces_of(model: Model, words: Words, tokens: Ids) -> Pieces:
    places, firsts = token_places(words, tokens)
    ids = tokens[places]
    shown = np.array(model.vocabulary.all_shown(ids), object)
    unknown = np.isin(ids, model.unknown_ids)
    if unknown.any():
        own, starts = places_of(np.append(places, len(tokens)), np.flatnonzero(unknown))
        shown[unknown] = show_rows(words.units[own], starts)
    order, starts = places_of(firsts, words.order)
    numbers = np.repeat(np.arange(len(words.order)), np.diff(starts))
    offsets = words.offsets.astype(np.int64)
    return Pieces(ids[order], shown[order].tolist(), unknown[order], numbers, offsets)
