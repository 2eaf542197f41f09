"""How points join a graph: each walks to its neighbours, links to some, and they link back."""

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, count_bits, load, pick, spread, store, to_bits
from engine.neighbours.search.arrays import Floats, Ids, ShortIds
from engine.neighbours.search.candidates import Candidates, room_for_candidates
from engine.neighbours.search.sketch import Sketch, rough_square, rough_squares
from engine.neighbours.search.walking import (
    Web,
    descend,
    empty,
    insert,
    new_pool,
    packed,
    point_of,
    square_of,
)
from engine.neighbours.search.wide import first_bits, places_of


@inlined
def choose_links(sketch: Sketch, point: int, pool: Ids, rest: Candidates, links: ShortIds) -> None:
    """Nearest first, and each strikes out those that are better reached by way of it.

    So the links point in all directions, and a walk is seldom stuck.
    """
    for place in range(len(pool)):
        rest.ids[place], rest.squares[place] = point_of(pool[place]), square_of(pool[place])
    chosen, count = 0, len(pool)
    while count and chosen < len(links):
        links[chosen], code, kept = rest.ids[0], sketch.codes[np.uint32(rest.ids[0])], 0
        for first in range(0, count, LANES):
            ids, squares = load(rest.ids, first, None), load(rest.squares, first, None)
            between = rough_squares(sketch, rest.ids, first, code)
            stay = to_bits(between >= squares) & to_bits(spread(np.float32(0)) < between)
            stay &= first_bits(count - first)
            store(rest.ids, kept, pick(ids, places_of(stay)))
            store(rest.squares, kept, pick(squares, places_of(stay)))
            kept += count_bits(stay)
        chosen, count = chosen + 1, kept
    for place in range(chosen, len(links)):
        links[place] = point


@kernel
def link_out(
    sketch: Sketch, web: Web, first: int, last: int, effort: int, in_turn: bool, journal: Floats
) -> None:
    """Unless they join in turn, no link leads to these newcomers yet, and all can walk at once."""
    pool, found, at_once = new_pool(effort), room_for_candidates(last), 1 + effort // 16
    for point in range(first, last):
        size, _ = descend(sketch, web, sketch.codes[point], pool, at_once, found, journal)
        choose_links(sketch, point, pool[:size], found, web.links[point])
        if in_turn:
            link_back(sketch, web.links, point, point + 1, 0, point)


@inlined
def add_link(
    sketch: Sketch, links: ShortIds, point: int, newcomer: int, pool: Ids, rest: Candidates
) -> None:
    """A point with no place to spare chooses afresh."""
    taken = 0
    for place in range(len(links)):
        taken += links[place] != point
    if taken < len(links):
        links[taken] = newcomer
        return
    code = sketch.codes[point]
    empty(pool, taken + 1)
    for place in range(taken + 1):
        other = links[place] if place < taken else newcomer
        insert(pool, place + 1, packed(rough_square(sketch, other, code), other))
    choose_links(sketch, point, pool[: taken + 1], rest, links)


@kernel
def link_back(sketch: Sketch, links: ShortIds, first: int, last: int, low: int, high: int) -> None:
    """Only from the points from `low` to `high`, so that threads never write to the same row."""
    pool, rest = new_pool(links.shape[1] + 1), room_for_candidates(links.shape[1] + 1)
    for newcomer in range(first, last):
        for point in links[newcomer]:
            if low <= point < high:
                add_link(sketch, links[point], point, newcomer, pool, rest)
