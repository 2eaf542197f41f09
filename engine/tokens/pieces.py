"""Lays the tokens of distinct words out in the order of the text."""

import numpy as np

from engine.tokens.model import Model, token_places
from engine.tokens.shapes import Ids, Pieces
from engine.tokens.units import places_of, show_rows
from engine.tokens.words import Words


def ids_in_order(words: Words, tokens: Ids) -> Ids:
    places, firsts = token_places(words, tokens)
    return tokens[places][places_of(firsts, words.order)[0]]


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
