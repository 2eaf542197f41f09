"""Clusters with inverted lists on a plane."""

import math
from collections.abc import Iterator

import numpy as np

from engine.core.messages import counted, msg
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats
from engine.neighbours.search.clusters import InvertedLists
from engine.neighbours.search.lessons.geometry import nearest_part, outlines, segments
from engine.neighbours.search.lessons.story import (
    ANSWER_LINE,
    Drawing,
    Moment,
    Story,
    Visit,
    gains,
    some_points,
    with_measured,
)


class ClusterStory(Story):
    pseudocode = (
        (0, msg("take random points as centres")),
        (0, msg("for each round:")),
        (1, msg("move each to its points’ mean")),
        (0, msg("list each centre’s points")),
        (0, msg("for the nearest few centres:")),
        (1, msg("measure the points on its list")),
        ANSWER_LINE,
    )
    why_unmeasured = msg("Its centre was not among the nearest, so its list was not read.")

    def _build(self, progress: Progress) -> None:
        self.index = self.lists = InvertedLists(self.points, self.settings, progress)
        self.centres = self.lists.history[-1]
        self._borders = self._borders_of(self.centres)
        self.building_steps = len(self.lists.history) + 1

    def building(self, step: int) -> Drawing:
        if step == len(self.lists.history):
            sizes = np.diff(self.lists.starts)
            caption = msg(
                "Each point goes on its nearest centre’s list; the longest has {points}.",
                points=some_points(sizes.max()),
            )
            formula = msg(
                "{n:,} / {lists:,} = {mean:.1f} points a list",
                n=len(self.points),
                lists=len(sizes),
                mean=sizes.mean(),
            )
            return Drawing(caption, (3,), (formula,), fresh=self._borders, marks=self.centres)
        centres, before = self.lists.history[step], self.lists.history[max(step - 1, 0)]
        if step:
            caption = msg(
                "Round {round}: each centre moves to its points’ mean, by up to {most:.2f}.",
                round=step,
                most=np.hypot(*(centres - before).T).max(),
            )
            formula = msg("centre = Σ its points / their number")
        else:
            caption = counted(
                "{n:,} random point is the first centre.",
                "{n:,} random points are the first centres.",
                len(centres),
            )
            formula = msg("a point belongs to its nearest centre")
        shown = self._borders_of(centres), segments(before, centres), centres
        return Drawing(caption, (2,) if step else (0,), (formula,), *shown)

    def visits(self, journal: Floats) -> Iterator[Visit]:
        for visit in with_measured(journal):  # the kernel measures once all lists are read
            start, stop = self.lists.starts[visit.item : visit.item + 2]
            yield visit._replace(measured=self.lists.order[start:stop])

    def area(self, visit: Visit) -> Floats:
        return nearest_part(self.room, self.centres, visit.item)

    def visiting(self, visit: Visit, moment: Moment) -> Drawing:
        gap = math.dist(moment.query, self.centres[visit.item])
        caption = msg(
            "List {n}, whose centre is {gap:.2f} away, has {points}; {gains}.",
            n=moment.number,
            gap=gap,
            points=some_points(moment.news),
            gains=gains(moment),
        )
        formula = (
            msg("|query − centre| = {gap:.2f}", gap=gap),
            msg("effort: {n} of {effort} lists", n=moment.number, effort=self.settings.effort),
        )
        shown = self._borders, outlines([self.area(visit)]), self.centres
        return Drawing(caption, (4, 5), formula, *shown)

    def _borders_of(self, centres: Floats) -> Floats:
        return outlines(nearest_part(self.room, centres, own) for own in range(len(centres)))
