"""How points join a graph: each walks to its neighbours, links to some, and they link back."""

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.neighbours.search.arrays import Floats, Ids, ShortIds
from engine.neighbours.search.candidates import Candidates
from engine.neighbours.search.sketch import Sketch, rough_square
from engine.neighbours.search.walking import Web, descend, insert, packed, point_of, square_of


@inlined
def choose_links(sketch: Sketch, point: int, pool: Ids, links: ShortIds) -> None:
    """Nearest first, but none that is better reached by way of one already chosen.

    So the links point in all directions, and a walk is seldom stuck.
    """
    chosen = 0
    for entry in pool:
        code, is_covered = sketch.codes[point_of(entry)], False
        for other in links[:chosen]:
            between = rough_square(sketch, other, code)
            if between < square_of(entry) or between == 0:
                is_covered = True
                break
        if not is_covered and chosen < len(links):
            links[chosen], chosen = point_of(entry), chosen + 1
    for place in range(chosen, len(links)):
        links[place] = point


@kernel
def link_out(
    sketch: Sketch, web: Web, first: int, last: int, pool: Ids, found: Candidates, journal: Floats
) -> None:
    """No link leads to these newcomers yet, so they can all walk at once."""
    for point in range(first, last):
        size, _ = descend(sketch, web, sketch.codes[point], pool, found, journal)
        choose_links(sketch, point, pool[:size], web.links[point])


@inlined
def add_link(sketch: Sketch, links: ShortIds, point: int, newcomer: int, pool: Ids) -> None:
    """A point with no place to spare chooses afresh."""
    for place in range(len(links)):
        if links[place] == point:
            links[place] = newcomer
            return
    code = sketch.codes[point]
    for place in range(len(pool)):
        other = links[place] if place < len(links) else newcomer
        insert(pool, place, packed(rough_square(sketch, other, code), other))
    choose_links(sketch, point, pool, links)


@kernel
def link_back(sketch: Sketch, links: ShortIds, first: int, last: int, low: int, high: int) -> None:
    """Only from the points from `low` to `high`, so that threads never write to the same row."""
    pool = np.empty(links.shape[1] + 1, np.int64)
    for newcomer in range(first, last):
        for point in links[newcomer]:
            if low <= point < high:
                add_link(sketch, links[point], point, newcomer, pool)
