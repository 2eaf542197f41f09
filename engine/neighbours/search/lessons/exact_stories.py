"""Brute force, the KD-tree and the ball tree on a plane."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats
from engine.neighbours.search.brute import BruteForce
from engine.neighbours.search.halving import span_of
from engine.neighbours.search.journal import OPENED, SKIPPED
from engine.neighbours.search.lessons.geometry import NOTHING, box, circle, cut, outlines, segments
from engine.neighbours.search.lessons.story import (
    ANSWER_LINE,
    Drawing,
    Moment,
    Story,
    Visit,
    gains,
    some_points,
)
from engine.neighbours.search.trees import BallTree, KDTree

_BRUTE_STEPS = 10
_MOST_RAYS = 60


class BruteStory(Story):
    pseudocode = (
        (0, msg("keep the points as they are")),
        (0, msg("for each point:")),
        (1, msg("measure its distance")),
        (1, msg("keep the k nearest so far")),
        ANSWER_LINE,
    )
    why_unmeasured = msg("Brute force leaves none out.")
    building_steps = 1

    def _build(self, progress: Progress) -> None:
        self.index = BruteForce(self.points)

    def building(self, step: int) -> Drawing:
        points = some_points(len(self.points))
        caption = msg("Brute force builds nothing: it keeps its {points} in a list.", points=points)
        return Drawing(caption, (0,), (msg("a query measures all {points}", points=points),))

    def visits(self, journal: Floats) -> Iterator[Visit]:
        """The kernel has no choices to note: it takes the points in their order."""
        everyone = np.arange(len(self.points))
        for some in np.array_split(everyone, min(_BRUTE_STEPS, len(everyone))):
            yield Visit(OPENED, int(some[0]), 0, some)

    def visiting(self, visit: Visit, moment: Moment) -> Drawing:
        caption = msg(
            "Points {first:,} to {last:,} are measured; {gains}.",
            first=visit.item + 1,
            last=visit.item + len(visit.measured),
            gains=gains(moment),
        )
        across, up = np.abs(self.points[visit.item] - moment.query)
        formula = msg(
            "point {n:,}: √({across:.2f}² + {up:.2f}²) = {distance:.2f}",
            n=visit.item + 1,
            across=across,
            up=up,
            distance=math.hypot(across, up),
        )
        ends = self.points[visit.measured[:_MOST_RAYS]]
        return Drawing(caption, (2, 3), (formula,), segments(ends, 0 * ends + moment.query))


def _tree_code(bound: Message, halve: Message) -> tuple[tuple[int, Message], ...]:
    return (
        (0, bound),
        (0, msg("while a group is too large:")),
        (1, halve),
        (0, msg("search(group):")),
        (1, msg("if it is out of reach, skip it")),
        (1, msg("if it is a leaf, measure it")),
        (1, msg("else search its halves, nearer first")),
        ANSWER_LINE,
    )


class BallStory(Story):
    pseudocode = _tree_code(
        msg("put a ball around each group"), msg("halve it between two far points")
    )
    why_unmeasured = msg("It lies in a group that was out of reach, and so was skipped.")
    kind, shape_name = BallTree, msg("ball")

    def _build(self, progress: Progress) -> None:
        self.index = index = self.kind(self.points, self.settings, progress)
        self.tree, self.building_steps = index.tree, index.tree.depth + 1

    def building(self, step: int) -> Drawing:
        count = len(self.points)
        largest = -(-count >> step)
        if step == 0:
            caption = msg(
                "The tree starts as one {shape} around {points}.",
                shape=self.shape_name,
                points=some_points(count),
            )
        else:
            caption = msg(
                "Level {level}: halving gives {groups:,} groups of at most {points}.",
                level=step,
                groups=1 << step,
                points=some_points(largest),
            )
        sizes = msg(
            "{count:,} / {groups:,} ≤ {size:,}", count=count, groups=1 << step, size=largest
        )
        verdict = (
            msg("a leaf may hold {n:,}: done", n=self.settings.leaf_size)
            if step == self.tree.depth
            else msg("a leaf may hold {n:,}: halve again", n=self.settings.leaf_size)
        )
        lines = (1, 2) if step else (0,)
        return Drawing(caption, lines, (sizes, verdict), *self._level(step))

    def area(self, visit: Visit) -> Floats:
        return self._shape(visit.item) if visit.kind == SKIPPED or len(visit.measured) else NOTHING

    def visiting(self, visit: Visit, moment: Moment) -> Drawing:
        node, gap = visit.item, math.sqrt(visit.value)
        depth = node.bit_length() - 1
        start, stop = span_of(node, depth, len(self.points))
        shape, points = self.shape_name, some_points(stop - start)
        if visit.kind == SKIPPED:
            line = 4
            caption = msg(
                "Group {node:,} is skipped with its {points}: its {shape} is {gap:.2f} away, "
                "and the reach is {reach:.2f}.",
                gap=gap,
                reach=moment.reach_before,
                shape=shape,
                node=node,
                points=points,
            )
        elif depth == self.tree.depth:
            line = 5
            caption = msg(
                "Leaf {node:,}: measures {points}; {gains}.",
                gains=gains(moment),
                node=node,
                points=points,
            )
        else:
            line = 6
            caption = msg(
                "Group {node:,} has {points} in a {shape} {gap:.2f} away: on to its nearer half.",
                gap=gap,
                shape=shape,
                node=node,
                points=points,
            )
        formula = self._gap_formula(node, moment.query), _verdict(visit, gap, moment)
        return Drawing(caption, (line,), formula, self._finished, outlines([self._shape(node)]))

    @cached_property
    def _finished(self) -> Floats:
        return self._level(self.tree.depth)[1]

    def _level(self, depth: int) -> tuple[Floats, Floats]:
        """What was there before it, and what it adds."""
        before = range((1 << depth) >> 1, 1 << depth) if depth else ()
        own = range(1 << depth, 2 << depth)
        return outlines(map(self._shape, before)), outlines(map(self._shape, own))

    def _shape(self, node: int) -> Floats:
        return circle(self.tree.bounds[node, :2], self.tree.bounds[node, 2])

    def _gap_formula(self, node: int, query: Floats) -> Message:
        to_centre, radius = math.dist(query, self.tree.bounds[node, :2]), self.tree.bounds[node, 2]
        return msg(
            "gap = to the centre − radius\n= max({centre:.2f} − {radius:.2f}, 0) = {gap:.2f}",
            centre=to_centre,
            radius=radius,
            gap=max(to_centre - radius, 0),
        )


class KDStory(BallStory):
    pseudocode = _tree_code(msg("put a box around each group"), msg("halve its widest side"))
    kind, shape_name = KDTree, msg("box")

    @cached_property
    def _cuts(self) -> list[Floats]:
        """By node. Each reaches as far as the cuts made before it."""
        cells, cuts = {1: self.room}, [NOTHING]
        for node in range(1, 1 << self.tree.depth):
            normal, offset = np.eye(2)[self.tree.axes[node]], self.tree.cuts[node]
            cells[2 * node], ends = cut(cells[node], normal, offset)
            cells[2 * node + 1] = cut(cells[node], -normal, -offset)[0]
            cuts.append(ends)
        return cuts

    @cached_property
    def _finished(self) -> Floats:
        return outlines(self._cuts)

    def _level(self, depth: int) -> tuple[Floats, Floats]:
        first = (1 << depth) >> 1
        fresh = self._cuts[first : 2 * first] if depth else [self._shape(1)]
        return outlines(self._cuts[:first]), outlines(fresh)

    def _shape(self, node: int) -> Floats:
        return box(self.tree.bounds[node, :2], self.tree.bounds[node, 2:])

    def _gap_formula(self, node: int, query: Floats) -> Message:
        across, up = np.abs(query.clip(*self.tree.bounds[node].reshape(2, 2)) - query)
        return msg(
            "gap = √({across:.2f}² + {up:.2f}²) = {gap:.2f}",
            across=across,
            up=up,
            gap=math.hypot(across, up),
        )


def _verdict(visit: Visit, gap: float, moment: Moment) -> Message:
    if math.isinf(moment.reach_before):
        return msg("fewer than k found: go in")
    if visit.kind == SKIPPED:
        return msg("{gap:.2f} ≥ reach {reach:.2f}: skip", gap=gap, reach=moment.reach_before)
    return msg("{gap:.2f} ≤ reach {reach:.2f}: go in", gap=gap, reach=moment.reach_before)
