"""Lays the tokens of distinct words out in the order of the text."""

import numpy as np

from engine.core.kernels import kernel
from engine.core.lanes import LANES, load, store
from engine.tokens.model import Model, token_places
from engine.tokens.shapes import Ids, Offsets, Pieces
from engine.tokens.units import places_of, show_rows
from engine.tokens.words import Words


def ids_in_order(words: Words, tokens: Ids) -> Ids:
    places, firsts = token_places(words, tokens)
    total = int(np.diff(firsts) @ words.counts)
    ids, spare = np.empty(total + LANES, np.int32), np.zeros(LANES, np.int32)
    _lay_out(np.append(tokens[places], spare), firsts, words.order, ids)
    return ids[:total]


@kernel
def _lay_out(tokens: Ids, firsts: Offsets, order: Ids, ids: Ids) -> None:
    """Copies eight at a time. What goes past a word's end is overwritten by the next."""
    total = 0
    for word in order:
        first, length = firsts[word], firsts[word + 1] - firsts[word]
        for at in range(0, length, LANES):
            store(ids, total + at, load(tokens, first + at, None))
        total += length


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
