"""An index is built on the plane, and answers one query."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.core.errors import StepglassError
from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids
from engine.neighbours.search.journal import SKIPPED
from engine.neighbours.search.lessons.choices import IndexChoice
from engine.neighbours.search.lessons.cluster_story import ClusterStory
from engine.neighbours.search.lessons.exact_stories import BallStory, BruteStory, KDStory
from engine.neighbours.search.lessons.forest_story import ForestStory
from engine.neighbours.search.lessons.geometry import NOTHING, box, circle, outlines
from engine.neighbours.search.lessons.graph_story import GraphStory
from engine.neighbours.search.lessons.hash_story import HashStory
from engine.neighbours.search.lessons.story import Drawing, Moment, Story, some_points
from engine.tables.planes import SIDE

ABSENT, WAITING, MEASURED, NEAREST, MISSED = range(5)

_STORIES: dict[str, type[Story]] = {
    "brute": BruteStory,
    "kd_tree": KDStory,
    "ball_tree": BallStory,
    "forest": ForestStory,
    "graph": GraphStory,
    "ivf": ClusterStory,
    "lsh": HashStory,
}


class Built(NamedTuple):
    story: Story
    corner: Floats
    units: Floats  # of the table's, to one of the lesson's, on each axis
    usual_query: tuple[float, float]

    def to_table(self, places: Floats) -> Floats:
        return places * self.units + self.corner


def _roomy_place(points: Floats) -> Floats:
    """Among the points, where they are sparse enough for a search to be seen."""
    some = points[:: len(points) // 300 + 1]
    gaps = np.linalg.norm(some[:, None] - some, axis=2)
    near = np.argsort(gaps, axis=1, kind="stable")[:, :9]
    spreads = np.take_along_axis(gaps, near[:, -1:], axis=1)[:, 0]
    sparse = np.flatnonzero(spreads >= np.quantile(spreads, 0.8))
    return np.asarray(some[near[sparse[gaps[sparse].mean(axis=1).argmin()], :2]].mean(axis=0))


def build_on_plane(
    points: Floats, extent: tuple[float, ...], choice: IndexChoice, progress: Progress
) -> Built:
    """`extent` is the plane's left, right, bottom and top. Each axis counts as `SIDE` long."""
    if not len(points):
        raise StepglassError(msg("No row has a number on both axes. Choose other columns."))
    corner, units = np.array(extent[::2], float), np.diff(extent)[::2] / SIDE
    room = box(np.full(2, -SIDE), np.full(2, 2 * SIDE))  # a view may show more than the plane
    progress.begin(msg("Building the index (slow only the first time)"))
    placed = np.ascontiguousarray((points - corner) / units)  # as the kernels take them
    story = _STORIES[choice.method](placed, room, choice.parameters, progress)
    story.index.watch(story.points[0], 1, 1)  # so that the window's thread has nothing to compile
    x, y = (_roomy_place(story.points) * units + corner).tolist()
    return Built(story, corner, units, (x, y))


@dataclass(frozen=True, eq=False)
class SearchFrame(Chapter):
    """In the table's units."""

    structure: Floats
    fresh: Floats
    marks: Floats
    states: Ids  # of each point
    opened: tuple[Floats, ...]
    skipped: tuple[Floats, ...]
    reach: Floats  # the circle through the k-th nearest so far
    is_skip: bool


class SearchLesson(Lesson[SearchFrame]):
    def __init__(self, built: Built, query: tuple[float, float], k: int) -> None:
        self.built, self.story, self.asked = built, built.story, (query, k)
        story, count = built.story, len(built.story.points)
        self._query, self.k = (query - built.corner) / built.units, min(k, count)
        self._answers = story.index.watch(self._query, k, getattr(story.settings, "effort", 1))
        self._visits = list(story.visits(self._answers.journal))
        self._areas = [built.to_table(story.area(visit)) for visit in self._visits]
        self._distances = np.sqrt(np.square(story.points - self._query).sum(axis=1))
        self._ranking = np.argsort(self._distances, kind="stable")
        self._true_reach = float(self._distances[self._ranking[self.k - 1]])
        self._measured_in = np.full(count, len(self._visits) + 1)  # by point: the visit, from 1
        for number, visit in reversed(list(enumerate(self._visits, 1))):
            self._measured_in[visit.measured] = number
        numbers = range(len(self._visits) + 1)
        self.measured = np.bincount(self._measured_in, minlength=len(numbers)).cumsum()[
            : len(numbers)
        ]
        self._reaches = np.array([self._reach(self._nearest(number)) for number in numbers])

    def __len__(self) -> int:
        return self.story.building_steps + len(self._visits) + 1

    def visits_by(self, step: int) -> int:
        return min(max(step - self.story.building_steps + 1, 0), len(self._visits))

    def step_of(self, visits: int) -> int:
        return self.story.building_steps - 1 + max(visits, 0)

    def frame(self, step: int) -> SearchFrame:
        done, states = self.visits_by(step), np.full(len(self._distances), WAITING)
        is_end, nearest = step == len(self) - 1, self._nearest(done)
        drawing = self._visiting(done) if done else self.story.building(step)
        if drawing.present is not None:
            states[np.setdiff1d(self._ranking, drawing.present)] = ABSENT
        states[self._measured_in <= done] = MEASURED
        if is_end:
            drawing, nearest = self._ending(drawing), self._found()
            states[self.missed()] = MISSED
        states[nearest] = NEAREST
        past = list(zip(self._visits[:done], self._areas, strict=False))
        reach = [circle(self._query, each) for each in self._reaches[[done]] if each < math.inf]
        return SearchFrame(
            *(drawing.caption, drawing.lines, drawing.formula),
            structure=self.built.to_table(drawing.structure),
            fresh=self.built.to_table(drawing.fresh),
            marks=self.built.to_table(drawing.marks),
            states=states,
            opened=tuple(area for visit, area in past if visit.kind != SKIPPED),
            skipped=tuple(area for visit, area in past if visit.kind == SKIPPED),
            reach=self.built.to_table(outlines(reach)),
            is_skip=bool(past) and past[-1][0].kind == SKIPPED,
        )

    def about(self, point: int) -> Message:
        number = int(self._measured_in[point])
        if number > len(self._visits):
            fate = msg("It is never measured. {why}", why=self.story.why_unmeasured)
        else:
            fate = msg("It is measured in step {step:,}.", step=self.step_of(number) + 1)
        return msg(
            "Point {point:,} is {distance:.2f} from the query, number {rank:,} by nearness. {fate}",
            point=point + 1,
            distance=self._distances[point],
            rank=int(np.flatnonzero(self._ranking == point)[0]) + 1,
            fate=fate,
        )

    def _nearest(self, visits: int) -> Ids:
        return self._ranking[self._measured_in[self._ranking] <= visits][: self.k]

    def _reach(self, nearest: Ids) -> float:
        return float(self._distances[nearest[-1]]) if len(nearest) == self.k else math.inf

    def _found(self) -> Ids:
        ids: Ids = self._answers.ids[0]
        return ids[ids >= 0]

    def missed(self) -> Ids:
        """One that ties with the k-th is as good as it."""
        hits = np.count_nonzero(self._distances[self._found()] <= self._true_reach)
        absent = self._ranking[: self.k][~np.isin(self._ranking[: self.k], self._found())]
        return absent[: self.k - hits]

    def _visiting(self, number: int) -> Drawing:
        is_new = self._measured_in == number
        better, reach = int(is_new[self._nearest(number)].sum()), float(self._reaches[number - 1])
        moment = Moment(self._query, number, int(is_new.sum()), better, reach)
        return self.story.visiting(self._visits[number - 1], moment)

    def _ending(self, last: Drawing) -> Drawing:
        count, measured, missed = len(self._distances), int(self.measured[-1]), len(self.missed())
        outcome = (
            msg(
                "misses {n} of the {k} nearest",
                k=self.k,
                n=missed,
            )
            if missed
            else counted("finds the nearest", "finds all {n} nearest", self.k)
        )
        caption = msg(
            "The search measures {measured:,} of {points} ({share:.0%}), and {outcome}.",
            measured=measured,
            points=some_points(count),
            share=measured / count,
            outcome=outcome,
        )
        formula = (
            msg(
                "share found (recall) = {found} / {k} = {recall:.0%}",
                found=self.k - missed,
                k=self.k,
                recall=1 - missed / self.k,
            ),
            msg(
                "distances: {points:,} + {more:,} to find the way",
                points=measured,
                more=int(self._answers.work[0]) - measured,
            ),
        )
        lit = (len(self.story.pseudocode) - 1,)
        return replace(last, caption=caption, lines=lit, formula=formula, fresh=NOTHING)
