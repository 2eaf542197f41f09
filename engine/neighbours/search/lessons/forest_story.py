"""The forest of random planes on a plane, where they are lines."""

import math
from collections.abc import Iterator

import numpy as np

from engine.core.messages import counted, msg
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats
from engine.neighbours.search.forest import Forest
from engine.neighbours.search.halving import span_of
from engine.neighbours.search.lessons.geometry import NOTHING, cut, outlines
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


class ForestStory(Story):
    pseudocode = (
        (0, msg("for each tree:")),
        (1, msg("while a group is too large:")),
        (2, msg("pick two of its points")),
        (2, msg("halve it across their line")),
        (0, msg("while effort is left:")),
        (1, msg("open the cheapest leaf to reach")),
        (1, msg("measure its points")),
        ANSWER_LINE,
    )
    why_unmeasured = msg("In every tree, its leaf was not among those opened.")

    def _build(self, progress: Progress) -> None:
        self.index = forest = Forest(self.points, self.settings, progress)
        self.trees, self._scale = forest.trees, forest.sketch.scale
        self._levels = max(self.trees.depth, 1)
        self.building_steps = self._levels + self.settings.trees - 1
        self._known_cells: dict[tuple[int, int], tuple[Floats, Floats]] = {}

    def building(self, step: int) -> Drawing:
        tree, depth = max(step - self._levels + 1, 0), min(step + 1, self.trees.depth)
        size = -(-len(self.points) >> depth)
        sizes = msg(
            "{n:,} / {groups:,} ≤ {size:,}", n=len(self.points), groups=1 << depth, size=size
        )
        groups = counted("{n:,} group", "{n:,} groups", 1 << depth)
        if tree:
            caption = msg(
                "Tree {tree} halves the same points by other planes, again into {groups}.",
                tree=tree + 1,
                groups=groups,
            )
            before, fresh = self._cuts(tree - 1, 0, depth), self._cuts(tree, 0, depth)
            return Drawing(caption, (0,), (sizes,), before, fresh)
        caption = msg(
            "Tree 1, level {level}: random planes give {groups} of at most {points}.",
            level=depth,
            groups=groups,
            points=some_points(size),
        )
        pairs = self.trees.pairs[0, 2 ** (depth - 1) : 2**depth] if 0 < depth <= 3 else NOTHING
        formula = msg("plane: |x − a|² − |x − b|² = the median"), sizes
        before, fresh = self._cuts(0, 0, depth - 1), self._cuts(0, depth - 1, depth)
        marks = self.points[np.ravel(pairs).astype(int)]
        return Drawing(caption, (2, 3), formula, before, fresh, marks)

    def visits(self, journal: Floats) -> Iterator[Visit]:
        for visit in with_measured(journal):  # the kernel measures once all leaves are chosen
            tree, node = self._place(visit)
            start, stop = span_of(node, self.trees.depth, len(self.points))
            yield visit._replace(measured=self.trees.ids[tree, start:stop].astype(np.int64))

    def area(self, visit: Visit) -> Floats:
        return self._cell(*self._place(visit))[0]

    def visiting(self, visit: Visit, moment: Moment) -> Drawing:
        tree, cost = self._place(visit)[0], math.sqrt(abs(visit.value)) / self._scale
        caption = msg(
            "Leaf {n} is {where} in tree {tree} and brings {news}; {gains}.",
            n=moment.number,
            where=msg("{cost:.2f} away", cost=cost) if cost else msg("the query’s own"),
            tree=tree + 1,
            news=new_points(moment.news),
            gains=gains(moment),
        )
        formula = (
            msg("cost = √Σ (gap to a plane crossed)² = {cost:.2f}", cost=cost),
            msg("effort: {n} of {effort} leaves", n=moment.number, effort=self.settings.effort),
        )
        cuts = self._cuts(tree, 0, self.trees.depth)
        return Drawing(caption, (5, 6), formula, cuts, outlines([self.area(visit)]))

    def _place(self, visit: Visit) -> tuple[int, int]:
        return divmod(visit.item, 2 << self.trees.depth)

    def _cuts(self, tree: int, top: int, bottom: int) -> Floats:
        nodes = range(1 << max(top, 0), 1 << max(bottom, 0))
        return outlines(self._cell(tree, 2 * node)[1] for node in nodes)

    def _cell(self, tree: int, node: int) -> tuple[Floats, Floats]:
        """Its shape, and the cut that parts it from its sibling."""
        if node == 1:
            return self.room, NOTHING
        if (tree, node) not in self._known_cells:
            a, b = self.points[self.trees.pairs[tree, node // 2]]
            lean = float(self.trees.planes[tree, node // 2, 0]) / self._scale**2
            side, offset = -1 if node % 2 else 1, (lean + b @ b - a @ a) / 2
            parent = self._cell(tree, node // 2)[0]
            self._known_cells[tree, node] = cut(parent, side * (b - a), side * offset)
        return self._known_cells[tree, node]
