"""The small-world graph on a plane."""

import math
from collections.abc import Iterator

import numpy as np

from engine.core.messages import counted, msg
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids, ShortIds
from engine.neighbours.search.graph import Graph
from engine.neighbours.search.journal import ENTERED
from engine.neighbours.search.lessons.geometry import segments
from engine.neighbours.search.lessons.story import (
    ANSWER_LINE,
    Drawing,
    Moment,
    Story,
    Visit,
    gains,
    new_points,
    some_points,
    with_measured,
)

_GROWTH_A_STEP = 1.3


def _pairs(links: ShortIds) -> Ids:
    """Each link once, whichever way it runs, with the later point first."""
    pairs = np.column_stack([np.repeat(np.arange(len(links)), links.shape[1]), links.ravel()])
    pairs = np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1)
    numbers = np.unique(pairs[:, 1] * len(links) + pairs[:, 0])
    return np.column_stack(np.divmod(numbers, len(links)))


class GraphStory(Story):
    pseudocode = (
        (0, msg("for each point, in random order:")),
        (1, msg("walk to its neighbours")),
        (1, msg("link to some, both ways")),
        (0, msg("for each layer, from the top:")),
        (1, msg("while the pool has an untried point:")),
        (2, msg("measure along its links")),
        (2, msg("keep the nearest in the pool")),
        ANSWER_LINE,
    )
    why_unmeasured = msg("No point that the walk tried has a link to it.")

    def _build(self, progress: Progress) -> None:
        self._states = [(1, np.empty((0, 2), np.int64))]  # the points so far, and their links
        self.index = self.graph = Graph(self.points, self.settings, progress, self._look)
        self._joined = self.points[self.graph.order]
        self._layers = np.split(self.graph.web.links, self.graph.web.starts[1:])
        self._layer_lines = [self._lines(_pairs(links)) for links in self._layers]
        if self._states[-1][0] < len(self._layers[0]):
            self._states.append((len(self._layers[0]), _pairs(self._layers[0])))
        self.building_steps = len(self._states)

    def _look(self, links: ShortIds) -> None:
        if len(links) >= _GROWTH_A_STEP * self._states[-1][0]:
            self._states.append((len(links), _pairs(links)))

    def building(self, step: int) -> Drawing:
        (size, pairs), before = self._states[step], self._states[step - 1][0] if step else 0
        caption = counted(
            "{n:,} point joins the graph, which now has {points} and {links}.",
            "{n:,} points join the graph, which now has {points} and {links}.",
            n=size - before,
            points=some_points(size),
            links=counted("{n:,} link", "{n:,} links", len(pairs)),
        )
        is_new = pairs[:, 0] >= before
        lengths = np.hypot(*(self._joined[pairs[is_new, 0]] - self._joined[pairs[is_new, 1]]).T)
        formula = [msg("link to c, unless a linked point is nearer to c")]
        if len(lengths):
            formula.append(msg("mean length of the new links: {mean:.2f}", mean=lengths.mean()))
        lines = self._lines(pairs[~is_new]), self._lines(pairs[is_new])
        lit = (1, 2) if step else (0,)
        return Drawing(caption, lit, tuple(formula), *lines, present=self.graph.order[:size])

    def visits(self, journal: Floats) -> Iterator[Visit]:
        """Each one's item is a point, and its value the layer."""
        layer = 0
        for kind, item, _, measured in with_measured(journal):
            layer, point = (item, int(measured[0])) if kind == ENTERED else (layer, item)
            yield Visit(kind, point, layer, self.graph.order[measured])

    def visiting(self, visit: Visit, moment: Moment) -> Drawing:
        layer, here = int(visit.value), self._joined[visit.item]
        size, ends = self.graph.layer_sizes[layer], self._joined[self._layers[layer][visit.item]]
        point, distance = self.graph.order[visit.item] + 1, math.dist(here, moment.query)
        if visit.kind == ENTERED:
            lit: tuple[int, ...] = (3,)
            ends = ends[:0]
            caption = msg(
                "The walk enters layer {layer}, of {points}, at point {point:,}, "
                "{distance:.2f} from the query.",
                points=some_points(size),
                layer=layer,
                point=point,
                distance=distance,
            )
        else:
            lit = 5, 6
            caption = msg(
                "Layer {layer}: point {point:,}, {distance:.2f} away, links to {news}; {gains}.",
                news=new_points(moment.news),
                gains=gains(moment),
                layer=layer,
                point=point,
                distance=distance,
            )
        pool = (
            msg(
                "layer {layer}: the graph when it had {points}; the pool holds 1",
                layer=layer,
                points=some_points(size),
            )
            if layer
            else msg(
                "layer 0: all the points; the pool holds {n:,}, or k if that is more",
                n=self.settings.effort,
            )
        )
        shown = self._layer_lines[layer], segments(ends, 0 * ends + here), here[None]
        return Drawing(caption, lit, (pool,), *shown, self.graph.order[:size] if layer else None)

    def _lines(self, pairs: Ids) -> Floats:
        return segments(self._joined[pairs[:, 0]], self._joined[pairs[:, 1]])
